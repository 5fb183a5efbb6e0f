//! Turns a model's operators into steps, and gives each tensor its place in memory.
//! It must never emit a step that reaches outside the tensors that it names.

use std::{collections::HashMap, ops::Range};

use super::{
    Coding, Layer, Model, Step,
    schema::{self, Graph, Operator, Tensor},
};

/// Values stored, moved and multiplied in one run: over ten times what a built-in model needs.
const BUDGET: usize = 2_000_000;
/// What a step costs beyond its values.
const STEP_COST: usize = 32;

#[derive(Debug, PartialEq)]
pub(in crate::listen) enum Unusable {
    /// Damaged, or not a streaming 8-bit model with one output.
    Form,
    Operator(i32),
}

pub(super) fn compile(bytes: &[u8]) -> Result<Model, Unusable> {
    let graph = Graph::new(bytes, 0).ok_or(Unusable::Form)?;
    let mut compiler = Compiler::default();
    let operators = graph.operators().ok_or(Unusable::Form)?;
    let (set_up, operators) = match operators.split_first() {
        Some((first, rest)) if first.code == schema::CALL_ONCE => {
            let set_up = Graph::new(bytes, first.int_option(0).unwrap_or(0) as usize).and_then(Graph::operators);
            (set_up.ok_or(Unusable::Form)?, rest)
        }
        _ => (Vec::new(), &operators[..]),
    };
    set_up.iter().try_for_each(|operator| compiler.add(operator))?;
    compiler.steps.drain(..).for_each(|step| step.run(&mut compiler.memory));
    operators.iter().try_for_each(|operator| compiler.add(operator))?;
    compiler.finish(graph).ok_or(Unusable::Form)
}

#[derive(Default)]
struct Compiler<'a> {
    steps: Vec<Step>,
    memory: Vec<i16>,
    places: HashMap<(usize, usize), Range<usize>>,
    handles: HashMap<(usize, usize), &'a [u8]>,
    variables: HashMap<&'a [u8], Range<usize>>,
    spent: usize,
    log_odds: Option<(usize, Coding)>,
}

impl<'a> Compiler<'a> {
    fn add(&mut self, operator: &Operator<'a>) -> Result<(), Unusable> {
        let (inputs, outputs) = (&operator.inputs[..], &operator.outputs[..]);
        let added = match (operator.code, inputs, outputs) {
            (schema::VAR_HANDLE, [], [handle]) => self.name_variable(operator, handle),
            (schema::READ_VARIABLE, [handle], [to]) => self.read_variable(handle, to),
            (schema::ASSIGN_VARIABLE, [handle, from], []) => self.assign_variable(handle, from),
            (schema::RESHAPE, [from, ..], [to]) => self.reshape(from, to),
            (schema::CONCATENATION, parts, [whole]) => self.concatenate(operator, parts, whole),
            (schema::SPLIT_V, [whole, _, axis], parts) => self.split(whole, axis, parts),
            (schema::STRIDED_SLICE, [from, begin, _, strides], [to]) => self.slice(operator, from, begin, strides, to),
            (schema::CONV_2D | schema::DEPTHWISE_CONV_2D | schema::FULLY_CONNECTED, [from, weights, ..], [to]) => {
                self.layer(operator, from, weights, to)
            }
            (schema::LOGISTIC, [from], [to]) => self.logistic(from, to),
            (schema::QUANTIZE, [from], [to]) => self.map(from, to, |real| real),
            (code, ..) => return Err(Unusable::Operator(code)),
        };
        added.ok_or(Unusable::Form)
    }

    fn finish(mut self, graph: Graph) -> Option<Model> {
        let (input, output) = (graph.input()?, graph.output().filter(|output| output.len() == 1)?);
        Some(Model {
            input: self.place(&input)?,
            input_coding: coding(&input)?,
            output: self.place(&output)?.start,
            output_coding: coding(&output)?,
            log_odds: self.log_odds,
            steps: self.steps,
            fresh_memory: self.memory.clone(),
            memory: self.memory,
        })
    }

    fn logistic(&mut self, from: &Tensor, to: &Tensor) -> Option<()> {
        let (place, coding) = (self.place(from)?, coding(from)?);
        self.log_odds = (place.len() == 1).then_some((place.start, coding));
        self.map(from, to, |real| 1.0 / (1.0 + (-real).exp()))
    }

    fn spend(&mut self, cost: usize) -> Option<()> {
        self.spent += cost + STEP_COST;
        (self.spent <= BUDGET).then_some(())
    }

    fn store(&mut self, values: Vec<i16>) -> Option<Range<usize>> {
        self.spend(values.len())?;
        self.memory.extend(&values);
        Some(self.memory.len() - values.len()..self.memory.len())
    }

    fn place(&mut self, tensor: &Tensor) -> Option<Range<usize>> {
        if !self.places.contains_key(&tensor.id) {
            let values =
                if tensor.data.is_empty() { vec![coding(tensor)?.zero; tensor.len()] } else { tensor.bytes()? };
            let place = self.store(values)?;
            self.places.insert(tensor.id, place);
        }
        self.places.get(&tensor.id).cloned()
    }

    fn copy(&mut self, from: Range<usize>, to: Range<usize>) -> Option<()> {
        self.spend(from.len()).filter(|()| from.len() == to.len())?;
        self.steps.push(Step::Copy { from, to: to.start });
        Some(())
    }

    fn name_variable(&mut self, operator: &Operator<'a>, handle: &Tensor) -> Option<()> {
        let name = operator.options?.vector::<1>(1).as_flattened();
        self.spend(name.len())?;
        self.handles.insert(handle.id, name);
        Some(())
    }

    fn variable(&mut self, handle: &Tensor, like: &Tensor) -> Option<Range<usize>> {
        let name = *self.handles.get(&handle.id)?;
        if !self.variables.contains_key(name) {
            let place = self.store(vec![like.zero; like.len()])?;
            self.variables.insert(name, place);
        }
        self.variables.get(name).cloned()
    }

    fn read_variable(&mut self, handle: &Tensor, to: &Tensor) -> Option<()> {
        let (from, to) = (self.variable(handle, to)?, self.place(to)?);
        self.copy(from, to)
    }

    fn assign_variable(&mut self, handle: &Tensor, from: &Tensor) -> Option<()> {
        let (to, from) = (self.variable(handle, from)?, self.place(from)?);
        self.copy(from, to)
    }

    fn reshape(&mut self, from: &Tensor, to: &Tensor) -> Option<()> {
        let (from, to) = (self.place(from)?, self.place(to)?);
        self.copy(from, to)
    }

    fn concatenate(&mut self, operator: &Operator, parts: &[Tensor], whole: &Tensor) -> Option<()> {
        let runs = self.tile(whole, operator.int_option(0).unwrap_or(0), parts)?;
        runs.into_iter().try_for_each(|(in_whole, in_part)| self.copy(in_part, in_whole))
    }

    fn split(&mut self, whole: &Tensor, axis: &Tensor, parts: &[Tensor]) -> Option<()> {
        let runs = self.tile(whole, *axis.ints()?.first()?, parts)?;
        runs.into_iter().try_for_each(|(in_whole, in_part)| self.copy(in_whole, in_part))
    }

    /// The output's shape gives the slice's size, so only its beginning is read.
    fn slice(&mut self, operator: &Operator, from: &Tensor, begin: &Tensor, steps: &Tensor, to: &Tensor) -> Option<()> {
        steps.ints().filter(|steps| steps.iter().all(|&step| step == 1))?;
        let from_the_start = operator.int_option(0).unwrap_or(0);
        let corner = begin.ints()?.into_iter().zip(&from.shape).enumerate().map(|(axis, (begin, &size))| {
            let begin = if from_the_start >> axis & 1 == 1 { 0 } else { begin };
            (if begin < 0 { begin + size as i32 } else { begin }).max(0) as usize
        });
        let runs = self.runs(from, &corner.collect::<Vec<_>>(), to)?;
        runs.into_iter().try_for_each(|(in_whole, in_part)| self.copy(in_whole, in_part))
    }

    /// The runs of `parts` laid side by side along `axis` of `whole`.
    fn tile(&mut self, whole: &Tensor, axis: i32, parts: &[Tensor]) -> Option<Runs> {
        let axis = usize::try_from(if axis < 0 { axis + whole.shape.len() as i32 } else { axis }).ok()?;
        let (mut corner, mut runs) = (vec![0; whole.shape.len()], Vec::new());
        for part in parts {
            runs.extend(self.runs(whole, &corner, part)?);
            *corner.get_mut(axis)? += part.shape.get(axis)?;
        }
        Some(runs)
    }

    /// Where each innermost row of `part` lies in `whole`, if `part` starts at `corner`.
    fn runs(&mut self, whole: &Tensor, corner: &[usize], part: &Tensor) -> Option<Runs> {
        let rank = whole.shape.len();
        let fits = |axis: usize| corner[axis] + part.shape[axis] <= whole.shape[axis];
        let &row =
            part.shape.last().filter(|_| part.shape.len() == rank && corner.len() == rank && (0..rank).all(fits))?;
        let (whole_start, part_start) = (self.place(whole)?.start, self.place(part)?.start);
        let run = |in_part: usize| {
            let (mut rest, mut stride, mut at) = (in_part, 1, whole_start);
            for axis in (0..rank).rev() {
                at += (corner[axis] + rest % part.shape[axis]) * stride;
                rest /= part.shape[axis];
                stride *= whole.shape[axis];
            }
            (at..at + row, part_start + in_part..part_start + in_part + row)
        };
        Some((0..part.len()).step_by(row).map(run).collect())
    }

    fn map(&mut self, from: &Tensor, to: &Tensor, function: fn(f32) -> f32) -> Option<()> {
        self.spend(from.len()).filter(|()| from.len() == to.len())?;
        let (input, output) = (coding(from)?, coding(to)?);
        let step = Step::Map { from: self.place(from)?, to: self.place(to)?.start, input, output, function };
        self.steps.push(step);
        Some(())
    }

    /// A streaming model makes one row of output a run, so each of its filters covers the whole of its input.
    fn layer(&mut self, operator: &Operator, from: &Tensor, filters: &Tensor, to: &Tensor) -> Option<()> {
        let depthwise = operator.code == schema::DEPTHWISE_CONV_2D;
        let (mut weights, channels) = (filters.bytes()?, to.len());
        let fits = match depthwise {
            true => from.shape == filters.shape && from.shape.last() == Some(&channels),
            false => filters.shape.first() == Some(&channels) && weights.len() / channels == from.len(),
        };
        self.spend(weights.len()).filter(|()| fits && from.kind == schema::INT8)?;
        if depthwise {
            weights = (0..channels).flat_map(|channel| weights[channel..].iter().step_by(channels)).copied().collect();
        }
        let biases = operator.inputs.get(2).map_or(Some(vec![0; channels]), Tensor::ints)?;
        let outputs = weights.chunks_exact(weights.len() / channels).enumerate().map(|(channel, weights)| {
            let at_zero = weights.iter().map(|&weight| i64::from(weight) * i64::from(from.zero)).sum::<i64>();
            Some(((i64::from(*biases.get(channel)?) - at_zero) as f32, from.scale(0)? * filters.scale(channel)?))
        });
        let (outputs, coding) = (outputs.collect::<Option<_>>()?, activated(operator, coding(to)?)?);
        let layer = Layer { from: self.place(from)?, to: self.place(to)?.start, weights, outputs, coding };
        self.steps.push(if depthwise { Step::Depthwise(layer) } else { Step::Dense(layer) });
        Some(())
    }
}

/// Pairs of equal ranges: in a tensor, and in a part of it.
type Runs = Vec<(Range<usize>, Range<usize>)>;

fn coding(tensor: &Tensor) -> Option<Coding> {
    let (least, most) = match tensor.kind {
        schema::INT8 => (-128, 127),
        schema::UINT8 => (0, 255),
        _ => return None,
    };
    (least..=most).contains(&tensor.zero).then_some(Coding { scale: tensor.scale(0)?, zero: tensor.zero, least, most })
}

/// An activation function only narrows the range of the output.
fn activated(operator: &Operator, coding: Coding) -> Option<Coding> {
    const NONE: u8 = 0;
    const RELU: u8 = 1;
    let field = match operator.code {
        schema::CONV_2D => 3,
        schema::DEPTHWISE_CONV_2D => 4,
        _ => 0,
    };
    match operator.options.and_then(|options| options.byte(field)).unwrap_or(NONE) {
        NONE => Some(coding),
        RELU => Some(Coding { least: coding.zero, ..coding }),
        _ => None,
    }
}
