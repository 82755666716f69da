//! The kernels that see secrets, for `lattisig-evidence` to time. No other build has this module.

use core::slice::from_ref;

use crate::backend::{Backend, MAX_LANES, Rotations, State, States};
use crate::params::Params;
use crate::poly::Poly;
use crate::sets::Definition;
pub use crate::steady::SteadyTiming;

const P: &Params = crate::MlDsa44::PARAMS;

/// Secret input for any kernel, within its bounds.
pub struct Operands {
    /// In [0, q).
    r: Poly,
    /// In [−η, η].
    s: Poly,
    rotations: Rotations,
    states: [State; MAX_LANES],
    out: Poly,
}

impl Operands {
    pub const ZERO: Self = Self {
        r: Poly::ZERO,
        s: Poly::ZERO,
        rotations: bytemuck::zeroed(),
        states: bytemuck::zeroed(),
        out: Poly::ZERO,
    };

    /// Takes a random word for each coefficient.
    pub fn fill(&mut self, words: &[u32; 256]) {
        for ((r, s), &word) in self.r.iter_mut().zip(&mut *self.s).zip(words) {
            *r = ((word >> 9) as i32).min(P.ring.q - 1);
            *s = (((word & 0xffff) as i32 * (2 * P.row.eta + 1)) >> 16) - P.row.eta;
        }
        self.rotations.fill(&self.s, P.row.eta);
        let bytes = bytemuck::bytes_of(words);
        for (lane, state) in self.states.iter_mut().enumerate() {
            state.0.copy_from_slice(&bytes[100 * lane..][..200]);
        }
    }
}

/// A name, and a call. `accept` is absent: it declares the places of its rejections public.
pub type Kernel = (&'static str, fn(Backend, &mut Operands));

pub const KERNELS: &[Kernel] = &[
    ("keccak", |b, o| b.keccak(&mut o.states[0])),
    ("permute_lanes", |b, o| b.permute_lanes({ States::NONE }.set(&mut o.states[..b.lanes()]))),
    ("ntt", |b, o| b.ntt(P.ring, &mut o.r)),
    ("dot", |b, o| b.dot(P.ring, from_ref(&o.r), from_ref(&o.r), &mut o.out)),
    ("inverse_ntt", |b, o| b.inverse_ntt(P.ring, &mut o.r)),
    ("sparse_product", |b, o| b.sparse_product(&o.rotations, &[3, 77, 256, 300, 511], &mut o.out)),
    ("pack", |b, o| b.pack(P.codes.secret, &*o.s, bytemuck::bytes_of_mut(&mut o.out))),
    ("unpack", |b, o| b.unpack(P.codes.z, bytemuck::bytes_of(&o.r), &mut *o.out)),
    ("add", |b, o| b.add(&mut *o.r, &*o.s)),
    ("exceeds", |b, o| o.out[0] = b.exceeds(&*o.r, P.ring.q - P.ring.q / 256).into()),
    ("centre", |b, o| b.centre(P.ring.q, &mut *o.r)),
    ("fold", |b, o| b.fold(P.ring.q / 5, false, &mut *o.r)),
    ("add_and_power2round", |b, o| b.add_and_power2round(&P.rounding, &mut *o.r, &mut *o.s)),
    ("high_bits", |b, o| b.high_bits(&P.rounding, &mut *o.r)),
    ("subtract_and_test", |b, o| {
        o.out[0] = b.subtract_and_test(&P.rounding, &mut *o.r, &*o.s, P.row.gamma2 - P.row.beta).into();
    }),
    ("make_hint", |b, o| b.make_hint(&P.rounding, &*o.r, &mut *o.s)),
];
