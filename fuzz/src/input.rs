//! The fuzzer's bytes, read from the front. Past their end come zeros, so every input is a case.

pub struct Input<'a>(pub &'a [u8]);

impl<'a> Input<'a> {
    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    /// Exactly `len` bytes.
    pub fn bytes(&mut self, len: usize) -> Vec<u8> {
        (0..len).map(|_| self.byte()).collect()
    }

    pub fn rest(self) -> &'a [u8] {
        self.0
    }

    /// `original` with the rest of the input applied as edits. An edit is a distance from the end
    /// (two bytes, little-endian), a count, and that many bytes to write from there on. Hints lie
    /// near the end of a signature, so small distances reach them.
    pub fn edit(mut self, original: &[u8]) -> Vec<u8> {
        let mut edited = original.to_vec();
        while !self.0.is_empty() {
            let distance = usize::from(u16::from_le_bytes([self.byte(), self.byte()]));
            let count = usize::from(self.byte()).min(self.0.len());
            let start = original.len() - 1 - distance % original.len();
            edited[start..].iter_mut().zip(self.bytes(count)).for_each(|(old, new)| *old = new);
        }
        edited
    }
}
