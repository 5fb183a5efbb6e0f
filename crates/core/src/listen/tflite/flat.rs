//! Reads the tables of a FlatBuffer by field number.
//! It must never trust an offset: the `flatbuffers` crate does, unless it is given a whole generated schema.

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Table<'a> {
    pub(super) fn root(bytes: &'a [u8]) -> Option<Self> {
        Some(Self { bytes, at: follow(bytes, 0)? })
    }

    pub(super) fn byte(self, field: usize) -> Option<u8> {
        self.bytes.get(self.place(field)?).copied()
    }

    pub(super) fn int(self, field: usize) -> Option<i32> {
        read(self.bytes, self.place(field)?).map(i32::from_le_bytes)
    }

    pub(super) fn table(self, field: usize) -> Option<Self> {
        Some(Self { at: follow(self.bytes, self.place(field)?)?, ..self })
    }

    /// A vector of `N`-byte values; empty if it is absent.
    pub(super) fn vector<const N: usize>(self, field: usize) -> &'a [[u8; N]] {
        self.span::<N>(field).map_or(&[], |(_, items)| items)
    }

    /// One item of a vector of tables.
    pub(super) fn item(self, field: usize, index: usize) -> Option<Self> {
        let (start, offsets) = self.span::<4>(field)?;
        offsets.get(index)?;
        Some(Self { at: follow(self.bytes, start + 4 * index)?, ..self })
    }

    fn span<const N: usize>(self, field: usize) -> Option<(usize, &'a [[u8; N]])> {
        let at = follow(self.bytes, self.place(field)?)?;
        let length = u32::from_le_bytes(read(self.bytes, at)?) as usize;
        Some((at + 4, self.bytes.get(at + 4..)?.as_chunks().0.get(..length)?))
    }

    fn place(self, field: usize) -> Option<usize> {
        let back = i32::from_le_bytes(read(self.bytes, self.at)?);
        let layout = self.bytes.get(self.at.checked_add_signed((back as isize).checked_neg()?)?..)?;
        let layout = layout.get(..usize::from(u16::from_le_bytes(read(layout, 0)?)))?;
        let offset = u16::from_le_bytes(read(layout, 4 + 2 * field)?);
        (offset != 0).then_some(self.at + usize::from(offset))
    }
}

fn read<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

fn follow(bytes: &[u8], at: usize) -> Option<usize> {
    at.checked_add(u32::from_le_bytes(read(bytes, at)?) as usize)
}
