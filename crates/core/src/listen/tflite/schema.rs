//! The parts of TensorFlow Lite's file format that a wake word model uses, with their field numbers.
//! Whatever it returns is of a bounded size.

use super::flat::Table;

/// With this many values, a sum of their products still fits in 32 bits.
const MAX_VALUES: usize = 1 << 16;
const MAX_RANK: usize = 4;
const MAX_OPERANDS: usize = 16;
const MAX_OPERATORS: usize = 1_000;

pub(super) const CONCATENATION: i32 = 2;
pub(super) const CONV_2D: i32 = 3;
pub(super) const DEPTHWISE_CONV_2D: i32 = 4;
pub(super) const FULLY_CONNECTED: i32 = 9;
pub(super) const LOGISTIC: i32 = 14;
pub(super) const RESHAPE: i32 = 22;
pub(super) const STRIDED_SLICE: i32 = 45;
pub(super) const SPLIT_V: i32 = 102;
pub(super) const QUANTIZE: i32 = 114;
pub(super) const CALL_ONCE: i32 = 129;
pub(super) const VAR_HANDLE: i32 = 142;
pub(super) const READ_VARIABLE: i32 = 143;
pub(super) const ASSIGN_VARIABLE: i32 = 144;

pub(super) const INT32: u8 = 2;
pub(super) const UINT8: u8 = 3;
pub(super) const INT8: u8 = 9;

#[derive(Clone, Copy)]
pub(super) struct Graph<'a> {
    model: Table<'a>,
    table: Table<'a>,
    number: usize,
}

pub(super) struct Operator<'a> {
    pub(super) code: i32,
    pub(super) inputs: Vec<Tensor<'a>>,
    pub(super) outputs: Vec<Tensor<'a>>,
    pub(super) options: Option<Table<'a>>,
}

pub(super) struct Tensor<'a> {
    /// The numbers of its graph and of itself.
    pub(super) id: (usize, usize),
    pub(super) kind: u8,
    pub(super) shape: Vec<usize>,
    /// Empty unless it is a constant.
    pub(super) data: &'a [u8],
    scales: &'a [[u8; 4]],
    pub(super) zero: i16,
}

impl<'a> Graph<'a> {
    pub(super) fn new(bytes: &'a [u8], number: usize) -> Option<Self> {
        let model = Table::root(bytes).filter(|_| bytes.get(4..8) == Some(b"TFL3"))?;
        Some(Self { model, table: model.item(2, number)?, number })
    }

    pub(super) fn input(self) -> Option<Tensor<'a>> {
        self.tensors(self.table, 1).filter(|all| all.len() == 1)?.pop()
    }

    pub(super) fn output(self) -> Option<Tensor<'a>> {
        self.tensors(self.table, 2).filter(|all| all.len() == 1)?.pop()
    }

    pub(super) fn operators(self) -> Option<Vec<Operator<'a>>> {
        let count = Some(self.table.vector::<4>(3).len()).filter(|&count| count <= MAX_OPERATORS)?;
        (0..count).map(|index| self.operator(self.table.item(3, index)?)).collect()
    }

    fn operator(self, table: Table<'a>) -> Option<Operator<'a>> {
        let codes = self.model.item(1, table.int(0).unwrap_or(0) as usize)?;
        // Old files have only the one-byte code, and new ones hold it at 127 for any that is larger.
        let code = codes.int(3).unwrap_or(0).max(codes.byte(0).unwrap_or(0).into());
        let (inputs, outputs) = (self.tensors(table, 1)?, self.tensors(table, 2)?);
        Some(Operator { code, inputs, outputs, options: table.table(4) })
    }

    fn tensors(self, owner: Table<'a>, field: usize) -> Option<Vec<Tensor<'a>>> {
        let numbers = Some(owner.vector(field)).filter(|numbers| numbers.len() <= MAX_OPERANDS)?;
        // An absent bias is -1.
        let numbers = numbers.iter().filter_map(|&number| usize::try_from(i32::from_le_bytes(number)).ok());
        numbers.map(|number| self.tensor(number)).collect()
    }

    fn tensor(self, number: usize) -> Option<Tensor<'a>> {
        let table = self.table.item(0, number)?;
        let shape = Some(table.vector(0)).filter(|shape| shape.len() <= MAX_RANK)?;
        let shape: Vec<_> = shape.iter().map(|&size| u32::from_le_bytes(size) as usize).collect();
        shape.iter().try_fold(1_usize, |all, &size| all.checked_mul(size)).filter(|n| (1..=MAX_VALUES).contains(n))?;
        let quantization = table.table(4);
        let zero = quantization.and_then(|q| q.vector(3).first()).map_or(0, |&zero| i64::from_le_bytes(zero));
        Some(Tensor {
            id: (self.number, number),
            kind: table.byte(1).unwrap_or(0),
            shape,
            data: self.model.item(4, table.int(2).unwrap_or(0) as usize)?.vector::<1>(0).as_flattened(),
            scales: quantization.map_or(&[], |q| q.vector(2)),
            zero: (-128..=255).contains(&zero).then_some(zero as i16)?,
        })
    }
}

impl Operator<'_> {
    pub(super) fn int_option(&self, field: usize) -> Option<i32> {
        self.options?.int(field)
    }
}

impl Tensor<'_> {
    pub(super) fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// Weights have a scale for each channel, or one for all.
    pub(super) fn scale(&self, channel: usize) -> Option<f32> {
        let scale = f32::from_le_bytes(*self.scales.get(if self.scales.len() == 1 { 0 } else { channel })?);
        (scale.is_finite() && scale > 0.0).then_some(scale)
    }

    pub(super) fn bytes(&self) -> Option<Vec<i16>> {
        let valid = self.kind == INT8 && self.data.len() == self.len();
        valid.then(|| self.data.iter().map(|&byte| i16::from(byte as i8)).collect())
    }

    pub(super) fn ints(&self) -> Option<Vec<i32>> {
        let valid = self.kind == INT32 && self.data.len() == 4 * self.len();
        valid.then(|| self.data.as_chunks().0.iter().map(|&int| i32::from_le_bytes(int)).collect())
    }
}
