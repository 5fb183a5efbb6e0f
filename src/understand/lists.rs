//! Outside English: a question about what is on a list, for which Home Assistant has no sentence.
//! Every word must be one of asking or part of the list's name, so nothing that adds or removes is taken for one.

use super::{Request, Understander};
use crate::{
    home::{Entity, Home, words},
    language::Meaning,
    plan::{Action, Plan, Query, Rejection},
    reply::Pack,
};

impl Understander {
    pub(super) fn list_question(&self, request: Request) -> Option<Result<Meaning, Rejection>> {
        let query = question(request, self.translator.language.pack()?, &self.hass.home())?;
        Some(query.map(|query| Meaning::plan(Plan::of([Action::Query(query)]))))
    }
}

fn question(Request { text, chosen, .. }: Request, pack: &Pack, home: &Home) -> Option<Result<Query, Rejection>> {
    // An apostrophe parts two words here: "qu'est", "sull'elenco".
    let stems = |text: &str| words::stems(&text.replace(['\'', '’'], " "));
    let (said, own) = (stems(text), &pack.lists);
    let [asks, frame, nouns, shopping] = [&own.asks, &own.frame, &own.nouns, &own.shopping].map(|list| stems(list));
    let name: Vec<_> =
        said.iter().filter(|word| ![&asks, &frame, &nouns].iter().any(|list| list.contains(word))).collect();
    let says = |list: &[String]| said.iter().any(|word| list.contains(word));
    let is_for_shopping =
        |list: &&Entity| list.id.object().contains("shopping") || shopping.iter().any(|word| list.has_word(word));
    let is_named = |list: &&Entity| !name.is_empty() && name.iter().all(|word| list.has_word(word));
    let all: Vec<_> = home.exposed("todo").collect();
    let mut lists: Vec<_> = all.iter().copied().filter(is_named).collect();
    if lists.is_empty() && name.iter().all(|word| shopping.contains(word)) && (says(&nouns) || !name.is_empty()) {
        lists = if all.iter().any(is_for_shopping) { all.into_iter().filter(is_for_shopping).collect() } else { all };
    }
    if lists.iter().any(|list| chosen.contains(&list.id)) {
        lists.retain(|list| chosen.contains(&list.id));
    }
    match lists[..] {
        _ if !says(&asks) => None,
        [] => None,
        [list] => Some(Ok(Query::List(list.id.clone()))),
        _ => Some(Err(Rejection::Ambiguous { choices: lists.iter().map(|list| list.id.clone()).collect() })),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::home::fixture;

    /// The sentences are model-written.
    #[track_caller]
    fn check(code: &str, sentences: &str, expected: Option<&str>) {
        let home = fixture::only(&[("todo.shopping_list", "Shopping List", "{}"), ("todo.other", "Baumarkt", "{}")]);
        for text in sentences.split('|') {
            let query = question(Request { text, ..Request::default() }, Pack::of(code).unwrap(), &home);
            assert_eq!(query, expected.map(|id| Ok(Query::List(id.into()))), "{text}");
        }
    }

    #[test]
    fn a_list_is_read_in_each_language() {
        let shopping = Some("todo.shopping_list");
        check(
            "de",
            "Was steht auf meiner Einkaufsliste?|lies mir den Einkaufszettel vor|was müssen wir einkaufen",
            shopping,
        );
        check("de", "was ist auf der Liste Baumarkt|zeig mir die Baumarkt-Liste", Some("todo.other"));
        check("es", "¿Qué hay en la lista de la compra?|léeme mi lista de compras|qué tengo que comprar", shopping);
        check(
            "fr",
            "Qu'est-ce qu'il y a sur ma liste de courses ?|qu'y a-t-il sur la liste|lis-moi la liste des courses",
            shopping,
        );
        check("it", "Cosa c'è nella lista della spesa?|leggimi la lista della spesa|cosa devo comprare", shopping);
        check("nl", "Wat staat er op mijn boodschappenlijstje?|lees de boodschappenlijst voor", shopping);
    }

    #[test]
    fn an_item_or_another_verb_makes_it_no_question() {
        check("de", "setze Reis auf die Einkaufsliste|lösche was auf der Liste ist|was ist das|Einkaufsliste", None);
        check("fr", "ajoute du riz à la liste de courses|vide la liste", None);
    }
}
