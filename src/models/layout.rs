//! What a ggml Whisper file holds: its header, and the tensors that follow from it.
//! The converter and the verifier share this one description, and it does no I/O.

use voice_bridge_whisper::Shape;

use super::storage::Storage;

pub(super) const MAGIC: u32 = 0x6767_6d6c;
pub(super) const FFT_BINS: u32 = 201;

/// whisper.cpp stops reading when fewer than 12 bytes are left, so a converted file can end with
/// this mark and the start of its own SHA-256. Files on users' disks depend on both staying as they are.
pub(super) const SEAL_MARK: &[u8] = b"vb1";
pub(super) const SEAL_DIGEST_BYTES: usize = 8;

/// Quantisation version 2, q8_0.
pub(super) const FILE_TYPE_Q8_0: u32 = 2007;

/// The dimensions of a model that whisper.cpp can run.
#[derive(Debug, Clone, Copy)]
pub(super) struct Header {
    /// In file order.
    pub(super) fields: [u32; 11],
    pub(super) vocabulary: u32,
    pub(super) mel_bands: u32,
    width: u32,
    encoder_layers: u32,
    decoder_layers: u32,
    matrices: Storage,
}

pub(super) struct Tensor {
    pub(super) name: String,
    pub(super) hugging_face_name: String,
    /// Innermost first, the reverse of PyTorch's order.
    pub(super) shape: Vec<u32>,
    pub(super) storage: Storage,
}

impl Tensor {
    pub(super) fn numbers(&self) -> u64 {
        self.shape.iter().map(|&length| u64::from(length)).product()
    }
}

const AUDIO_POSITIONS: u32 = 1500;
const TEXT_POSITIONS: u32 = 448;
const HEAD_WIDTH: u32 = 64;

impl Header {
    pub(super) fn new(fields: [u32; 11]) -> Option<Self> {
        let [vocabulary, AUDIO_POSITIONS, width, heads @ 1..=20, encoder_layers @ 1..=32, rest @ ..] = fields else {
            return None;
        };
        let [TEXT_POSITIONS, text_width, text_heads, decoder_layers @ 1..=32, mel_bands @ (80 | 128), file_type] = rest
        else {
            return None;
        };
        let matrices = Storage::of_file_type(file_type)?;
        let is_whisper = (51864..=51866).contains(&vocabulary)
            && (text_width, text_heads) == (width, heads)
            && width == heads * HEAD_WIDTH
            && u64::from(width).is_multiple_of(matrices.block_length());
        is_whisper.then_some(Self { fields, vocabulary, mel_bands, width, encoder_layers, decoder_layers, matrices })
    }

    pub(super) fn shape(&self) -> Shape {
        Shape {
            vocabulary: self.vocabulary as usize,
            mel_bands: self.mel_bands as usize,
            width: self.width as usize,
            encoder_layers: self.encoder_layers as usize,
            decoder_layers: self.decoder_layers as usize,
        }
    }

    pub(super) fn is_q8_0(&self) -> bool {
        self.matrices == Storage::Q8_0
    }

    /// The same model in q8_0.
    pub(super) fn as_q8_0(&self) -> Self {
        let mut fields = self.fields;
        fields[10] = FILE_TYPE_Q8_0;
        Self { fields, matrices: Storage::Q8_0, ..*self }
    }

    /// The tokens that are text: all those before `<|endoftext|>`, which comes one sooner in English-only models.
    pub(super) fn text_tokens(&self) -> u32 {
        if self.vocabulary == 51864 { 50256 } else { 50257 }
    }

    pub(super) fn tensors(&self) -> Vec<Tensor> {
        let mut list = List { header: self, tensors: Vec::new(), prefixes: Default::default() };
        let width = self.width;

        list.enter("encoder", "encoder");
        list.push("positional_embedding", "embed_positions.weight", &[width, AUDIO_POSITIONS], Storage::F32);
        list.convolution("conv1", self.mel_bands);
        list.convolution("conv2", width);
        list.norm("ln_post", "layer_norm");
        for layer in 0..self.encoder_layers {
            list.block("encoder", layer);
        }

        list.enter("decoder", "decoder");
        list.push("positional_embedding", "embed_positions.weight", &[width, TEXT_POSITIONS], Storage::F32);
        list.push("token_embedding.weight", "embed_tokens.weight", &[width, self.vocabulary], self.matrices);
        list.norm("ln", "layer_norm");
        for layer in 0..self.decoder_layers {
            list.block("decoder", layer);
            list.attention("cross_attn", "encoder_attn");
        }
        list.tensors
    }
}

/// Each method takes a part's name in OpenAI's checkpoints, which ggml keeps, and then Hugging Face's.
struct List<'a> {
    header: &'a Header,
    tensors: Vec<Tensor>,
    prefixes: (String, String),
}

impl List<'_> {
    fn enter(&mut self, name: &str, theirs: &str) {
        self.prefixes = (name.to_owned(), theirs.to_owned());
    }

    fn push(&mut self, name: &str, theirs: &str, shape: &[u32], storage: Storage) {
        let name = format!("{}.{name}", self.prefixes.0);
        let hugging_face_name = format!("model.{}.{theirs}", self.prefixes.1);
        self.tensors.push(Tensor { name, hugging_face_name, shape: shape.to_vec(), storage });
    }

    fn weight(&mut self, name: &str, theirs: &str, shape: &[u32], storage: Storage) {
        self.push(&format!("{name}.weight"), &format!("{theirs}.weight"), shape, storage);
    }

    fn bias(&mut self, name: &str, theirs: &str, shape: &[u32]) {
        self.push(&format!("{name}.bias"), &format!("{theirs}.bias"), shape, Storage::F32);
    }

    fn convolution(&mut self, name: &str, inputs: u32) {
        let storage = if self.header.matrices == Storage::F32 { Storage::F32 } else { Storage::F16 };
        self.weight(name, name, &[3, inputs, self.header.width], storage);
        self.bias(name, name, &[1, self.header.width]);
    }

    fn norm(&mut self, name: &str, theirs: &str) {
        self.weight(name, theirs, &[self.header.width], Storage::F32);
        self.bias(name, theirs, &[self.header.width]);
    }

    fn linear(&mut self, name: &str, theirs: &str, inputs: u32, outputs: u32) {
        self.weight(name, theirs, &[inputs, outputs], self.header.matrices);
        self.bias(name, theirs, &[outputs]);
    }

    fn attention(&mut self, name: &str, theirs: &str) {
        let width = self.header.width;
        self.norm(&format!("{name}_ln"), &format!("{theirs}_layer_norm"));
        self.weight(&format!("{name}.key"), &format!("{theirs}.k_proj"), &[width, width], self.header.matrices);
        for (part, their_part) in [("query", "q_proj"), ("value", "v_proj"), ("out", "out_proj")] {
            self.linear(&format!("{name}.{part}"), &format!("{theirs}.{their_part}"), width, width);
        }
    }

    fn block(&mut self, side: &str, layer: u32) {
        let width = self.header.width;
        self.enter(&format!("{side}.blocks.{layer}"), &format!("{side}.layers.{layer}"));
        self.attention("attn", "self_attn");
        self.norm("mlp_ln", "final_layer_norm");
        self.linear("mlp.0", "fc1", width, 4 * width);
        self.linear("mlp.2", "fc2", 4 * width, width);
    }
}
