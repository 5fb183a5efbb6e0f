//! Makes a broken settings file usable by turning what is at fault into comments. It deletes nothing.

use std::{ops::Range, path::Path};

use toml::Table;

use super::{file, layers::Layers};
use crate::error::Error;

pub(super) const SET_ASIDE: &str = "# broken: ";
const MAX_PROBLEMS: usize = 30;
/// Finding where a broken setting starts may take one parse for each line.
const MAX_LINES: usize = 2000;

/// The text that can be used, and what was wrong with the rest.
pub(super) fn mend(text: &str, path: &Path) -> (String, Vec<Error>) {
    let mut lines: Vec<_> = text.lines().map(String::from).collect();
    let mut faults = Vec::new();
    while let Err(fault) = file::apply_text(&lines.join("\n"), path, &mut Layers::default()) {
        let at = fault.line.min(lines.len()) - 1;
        faults.push(fault);
        if faults.len() > MAX_PROBLEMS || lines.len() > MAX_LINES {
            set_aside(&mut lines);
            faults.truncate(1);
            faults[0].error.help += "; so much is wrong that none of it is used";
            break;
        }
        let broken = extent(&lines, at);
        set_aside(&mut lines[broken]);
    }
    faults.sort_by_key(|fault| fault.line);
    (lines.join("\n") + "\n", faults.into_iter().map(|fault| fault.error).collect())
}

/// The lines that stand or fall with the one `at` fault.
fn extent(lines: &[String], at: usize) -> Range<usize> {
    let parses = |range: Range<usize>| lines[range].join("\n").parse::<Table>().is_ok();
    // A value may run over several lines.
    let start = (0..=at).rfind(|&start| parses(0..start)).unwrap_or(0);
    let until = |from: usize, ends: &dyn Fn(&str) -> bool| {
        (from + 1..lines.len()).find(|&line| ends(lines[line].trim_start())).unwrap_or(lines.len())
    };

    // Part of a pattern or a satellite would be another one. Its sub-tables, as `[patterns.data]`, belong to it.
    if let Some((item, heading)) = (0..=start).rev().find_map(|at| Some((at, lines[at].trim().strip_prefix("[[")?))) {
        let inner = format!("[{}.", heading.split(']').next().unwrap_or_default());
        let end = until(item, &|line| line.starts_with('[') && !line.starts_with(&inner));
        if start < end {
            return item..end;
        }
    }
    let section_end = until(start, &|line| line.starts_with('['));
    // Without their heading, its settings would join the section before.
    if lines[start].trim_start().starts_with('[') {
        return start..section_end;
    }
    let next_setting = || until(start, &|line| line.starts_with('[') || line.contains('='));
    start..(start + 1..=section_end).find(|&end| parses(start..end)).unwrap_or_else(next_setting)
}

fn set_aside(lines: &mut [String]) {
    for line in lines {
        // Not even a comment may hold a control character.
        *line = line.replace(|c: char| c.is_control() && c != '\t', " ");
        let content = line.trim_start_matches([' ', '\t']);
        if !content.is_empty() && !content.starts_with('#') {
            line.insert_str(0, SET_ASIDE);
        }
    }
}
