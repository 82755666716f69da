//! `std::io::Write` for messages that come in pieces.

macro_rules! write_is_update {
    ([$($generics:tt)*] $type:ty) => {
        impl<$($generics)*> std::io::Write for $type {
            fn write(&mut self, piece: &[u8]) -> std::io::Result<usize> {
                self.update(piece);
                Ok(piece.len())
            }

            fn flush(&mut self) -> std::io::Result<()> {
                Ok(())
            }
        }
    };
}

pub(crate) use write_is_update;
