//! The forms in which ggml stores numbers, and converting between them.
//! It calls only the part of ggml that runs on any processor.

use std::io::{self, Read};

use half::f16;
use whisper_rs::whisper_rs_sys as sys;

/// How many numbers are converted at once. It is a multiple of every block's length, as is every row, so slicing
/// does not change the result.
pub(super) const SLICE: u64 = 1 << 16;

/// How a tensor's numbers are stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Storage(pub(super) sys::ggml_type);

impl Storage {
    pub(super) const F32: Self = Self(sys::ggml_type_GGML_TYPE_F32);
    pub(super) const F16: Self = Self(sys::ggml_type_GGML_TYPE_F16);
    pub(super) const Q8_0: Self = Self(sys::ggml_type_GGML_TYPE_Q8_0);

    pub(super) fn of_file_type(file_type: u32) -> Option<Self> {
        let known = matches!(file_type % 1000, 0..=3 | 7..=14);
        // SAFETY: a table look-up, which aborts only for values other than these.
        known.then(|| Self(unsafe { sys::ggml_ftype_to_ggml_type((file_type % 1000) as sys::ggml_ftype) }))
    }

    pub(super) fn block_length(self) -> u64 {
        // SAFETY: a table look-up, and every `Storage` is one of ggml's types.
        unsafe { sys::ggml_blck_size(self.0) as u64 }
    }

    pub(super) fn bytes(self, numbers: u64) -> u64 {
        // SAFETY: as above.
        numbers / self.block_length() * unsafe { sys::ggml_type_size(self.0) } as u64
    }

    /// `values` must be whole blocks.
    pub(super) fn encode(self, values: &[f32]) -> Vec<u8> {
        match self {
            Self::F32 => values.iter().flat_map(|value| value.to_le_bytes()).collect(),
            Self::F16 => values.iter().flat_map(|&value| f16::from_f32(value).to_le_bytes()).collect(),
            _ => {
                let mut blocks = Blocks::new(self, values.len());
                let (from, to) = (values.as_ptr(), blocks.bytes().as_mut_ptr().cast());
                // SAFETY: `values` is one row of whole blocks, `blocks` is the size of that row,
                // and no `Storage` needs an importance matrix.
                unsafe { sys::ggml_quantize_chunk(self.0, from, to, 0, 1, values.len() as i64, std::ptr::null()) };
                blocks.bytes().to_vec()
            }
        }
    }

    /// `count` must be whole blocks.
    pub(super) fn decode(self, from: &mut dyn Read, count: usize) -> io::Result<Vec<f32>> {
        let mut blocks = Blocks::new(self, count);
        from.read_exact(blocks.bytes())?;
        // SAFETY: a look-up in a static table.
        let Some(to_float) = (unsafe { (*sys::ggml_get_type_traits(self.0)).to_float }) else {
            // Only F32 has no such function.
            return Ok(blocks.words.into_iter().map(f32::from_bits).collect());
        };
        let mut values = vec![0.0; count];
        // SAFETY: both hold `count` numbers, and any bytes are a valid block.
        unsafe { to_float(blocks.words.as_ptr().cast(), values.as_mut_ptr(), count as i64) };
        Ok(values)
    }
}

/// Room for stored numbers, aligned as ggml's blocks must be.
struct Blocks {
    words: Vec<u32>,
    length: usize,
}

impl Blocks {
    fn new(storage: Storage, numbers: usize) -> Self {
        let length = storage.bytes(numbers as u64) as usize;
        Self { words: vec![0; length.div_ceil(4)], length }
    }

    fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: the words are at least this long, and any bytes are valid in them.
        unsafe { std::slice::from_raw_parts_mut(self.words.as_mut_ptr().cast(), self.length) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_survive_every_storage() {
        let values: Vec<_> = (0..512).map(|index| (index as f32 / 7.0).sin()).collect();
        for storage in (0..1000).filter_map(Storage::of_file_type) {
            let bytes = storage.encode(&values);
            let decoded = storage.decode(&mut &bytes[..], values.len()).unwrap();
            let error = values.iter().zip(decoded).map(|(one, other)| (one - other).abs()).sum::<f32>() / 512.0;
            // Each further bit halves the error, though up to one goes on a block's scale. An f16 has ten that count.
            let bits = (bytes.len() * 8 / values.len()).min(10);
            assert!(error < 2.0 / (1 << bits) as f32, "{storage:?} is off by {error}");
        }
    }
}
