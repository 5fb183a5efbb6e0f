//! Tells speech from other sound, with the Silero model.
//! It must never take more than one thread, as Whisper may want the rest.

use std::sync::Arc;

use rten::{Model, NodeId, RunOptions, ThreadPool, ValueView};

use super::{FRAME, Vad, VadModel};
use crate::error::{Error, Result};

/// Each frame is preceded by the end of the one before.
const CONTEXT: usize = 64;
const STATE: [usize; 3] = [1, 1, 128];

struct Silero {
    model: Model,
    inputs: [NodeId; 3],
    outputs: [NodeId; 3],
    thread: Arc<ThreadPool>,
    context: [f32; CONTEXT],
    hidden: Vec<f32>,
    cell: Vec<f32>,
}

/// The detector that these bytes of the model make.
pub(crate) fn silero(onnx: Vec<u8>) -> Result<Vad> {
    Silero::load(onnx).map(Vad::new).ok_or_else(|| {
        Error::new("the Silero voice activity model is damaged", "delete it, then run `voice-bridge models pull`")
    })
}

impl VadModel for Silero {
    fn reset(&mut self) {
        self.context = [0.0; CONTEXT];
        self.hidden = vec![0.0; STATE[2]];
        self.cell = vec![0.0; STATE[2]];
    }

    fn probabilities(&mut self, frames: &[[f32; FRAME]]) -> Vec<f32> {
        // The model ran when it was loaded, and only the values differ now.
        self.run(frames).unwrap_or_else(|| vec![0.0; frames.len()])
    }
}

impl Silero {
    fn load(onnx: Vec<u8>) -> Option<Self> {
        let model = Model::load(onnx).ok()?;
        let node = |name| model.find_node(name);
        let mut vad = Self {
            inputs: [node("input")?, node("h")?, node("c")?],
            outputs: [node("speech_probs")?, node("hn")?, node("cn")?],
            model,
            thread: Arc::new(ThreadPool::with_num_threads(1)),
            context: [0.0; CONTEXT],
            hidden: Vec::new(),
            cell: Vec::new(),
        };
        vad.reset();
        vad.run(&[[0.0; FRAME]])?;
        Some(vad)
    }

    fn run(&mut self, frames: &[[f32; FRAME]]) -> Option<Vec<f32>> {
        let mut rows = Vec::<f32>::with_capacity(frames.len() * (CONTEXT + FRAME));
        for frame in frames {
            rows.extend(self.context.iter().chain(frame));
            self.context = *frame.last_chunk()?;
        }
        let values = [
            ValueView::from_shape([frames.len(), CONTEXT + FRAME], &rows[..]).ok()?,
            ValueView::from_shape(STATE, &self.hidden[..]).ok()?,
            ValueView::from_shape(STATE, &self.cell[..]).ok()?,
        ];
        let inputs = self.inputs.into_iter().zip(values.map(Into::into)).collect();
        let options = RunOptions::default().with_thread_pool(Some(self.thread.clone()));
        let [speech, hidden, cell] = self.model.run_n(inputs, self.outputs, Some(options)).ok()?;
        self.hidden = hidden.into_shape_vec::<f32, 3>().ok()?.1;
        self.cell = cell.into_shape_vec::<f32, 3>().ok()?.1;
        Some(speech.into_shape_vec::<f32, 1>().ok()?.1)
    }
}
