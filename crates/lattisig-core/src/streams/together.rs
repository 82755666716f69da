//! Several unrelated hashes, one in each lane.

use super::{Queue, SHAKE256, Sponge, Xof};
use crate::backend::{MAX_LANES, State, States};

/// The rest of one hash's input, and the sponge that it goes to.
pub struct Input<'a> {
    sponge: &'a mut Sponge,
    /// The longest input is tr and the four parts of M′.
    parts: [&'a [u8]; 5],
    is_padded: bool,
}

impl<'a> Input<'a> {
    #[inline]
    pub fn new<const N: usize>(sponge: &'a mut Sponge, parts: [&'a [u8]; N]) -> Self {
        let mut input = Self { sponge, parts: [&[]; 5], is_padded: false };
        input.parts[..N].copy_from_slice(&parts);
        input
    }

    /// Absorbs until a permutation is due, which takes padding if the input ends first.
    #[inline]
    fn fill_block(&mut self) -> &mut State {
        let is_full = self.parts.iter_mut().filter(|part| !part.is_empty()).any(|part| {
            *part = match part.split_first_chunk::<SHAKE256>() {
                // A length that the compiler knows is much faster.
                Some((block, rest)) if self.sponge.room() == SHAKE256 => {
                    self.sponge.absorb_whole_block(block);
                    rest
                }
                _ => self.sponge.absorb_block(part),
            };
            self.sponge.room() == 0
        });
        if !is_full {
            self.sponge.pad();
            self.is_padded = true;
        }
        self.sponge.due().expect("the block is full")
    }
}

impl<X: Xof> Queue<X> {
    /// Absorbs and pads each input, and leaves its sponge ready to squeeze a block without a permutation.
    /// An input that ends gives its lane to the next.
    #[inline(never)]
    pub fn hash_together<'a>(&mut self, inputs: &mut dyn Iterator<Item = Input<'a>>) {
        let (mut lanes, mut count) = ([const { None::<Input<'a>> }; MAX_LANES], 0);
        let (lanes, mut has_more) = (&mut lanes[..self.backend().lanes()], true);
        loop {
            while has_more && let Some(lane) = lanes.get_mut(count) {
                *lane = inputs.next();
                has_more = lane.is_some();
                count += usize::from(has_more);
            }
            if count == 0 {
                return;
            }
            self.permute_beside({ States::NONE }.set(lanes[..count].iter_mut().flatten().map(Input::fill_block)));
            for n in (0..count).rev() {
                if lanes[n].as_ref().is_some_and(|input| input.is_padded) {
                    count -= 1;
                    lanes[n] = lanes[count].take();
                }
            }
        }
    }
}
