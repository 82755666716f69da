//! Every kernel, with its contract. Debug builds assert what follows `takes`.
//!
//! A kernel is marked by where its versions are: `keccak` and `own` in each backend's folder, and
//! `lanewise` in that module, compiled once for each vector type.

use core::ops::Range;

use super::{
    Backend, Candidates, Code, Coefficients, Kind, N, Progress, Ring, Rotations, Rounding, State, States, lanewise,
    native, portable,
};

macro_rules! kernels {
    ($(
        $(#[$doc:meta])*
        $source:ident fn $name:ident($self:ident $(, $arg:ident: $type:ty)*) $(-> $out:ty)? { takes $($rule:expr),* }
    )*) => {
        impl Backend {$(
            $(#[$doc])*
            #[inline]
            pub(crate) fn $name($self $(, $arg: $type)*) $(-> $out)? {
                $(debug_assert!($rule);)*
                kernels!(@$source $name($($arg: $type),*) $(-> $out)?);
                match $self.0 {
                    Kind::Native(cpu) => native::dispatch!(cpu, $source $name($($arg: $type),*) $(-> $out)?),
                    _ => on_portable($($arg),*),
                }
            }
        )*}
    };
    (@keccak $name:ident $($signature:tt)*) => {
        note_keccak();
        use portable::$name as on_portable;
    };
    (@own $name:ident $($signature:tt)*) => {
        note_arithmetic();
        use portable::$name as on_portable;
    };
    (@lanewise $name:ident($($arg:ident: $type:ty),*) $(-> $out:ty)?) => {
        note_arithmetic();
        #[inline(never)]
        fn on_portable($($arg: $type),*) $(-> $out)? {
            lanewise::$name::<i32>($($arg),*)
        }
    };
}

kernels! {
    /// Keccak-f\[1600\].
    keccak fn keccak(self, state: &mut State) { takes }

    /// Absorbs the whole SHAKE-256 blocks of `bytes`, if this backend can do better than one
    /// [`Self::keccak`] for each. Returns how many bytes that was.
    keccak fn absorb_blocks(self, state: &mut State, bytes: &[u8]) -> usize { takes }

    /// Keccak-f\[1600\] on each of `states`, once.
    keccak fn permute_lanes(self, states: &mut States<'_>) {
        takes (1..=self.lanes()).contains(&states.len())
    }

    /// FIPS 204, Algorithm 41. Leaves |a\[i\]| < 11q.
    own fn ntt(self, ring: &Ring, a: &mut Coefficients) {
        takes below(a, 2 * ring.q)
    }

    /// The sum of a\[j\]·b\[j\]·2⁻³², entry by entry, in (−q, q).
    lanewise fn dot(self, ring: &Ring, a: &[Coefficients], b: &[Coefficients], out: &mut Coefficients) {
        takes a.len() == b.len(), (1..=8).contains(&a.len()),
            below(a[..a.len() - 1].as_flattened(), ring.q), below(&a[a.len() - 1], 11 * ring.q),
            below(b.as_flattened(), 11 * ring.q)
    }

    /// FIPS 204, Algorithm 42, times the 2³² that `dot` lost. Leaves [0, q).
    own fn inverse_ntt(self, ring: &Ring, a: &mut Coefficients) {
        takes below(a, ring.q)
    }

    /// The sum of Xᵉ·s over the exponents e in `terms`.
    lanewise fn sparse_product(self, s: &Rotations, terms: &[u16], out: &mut Coefficients) {
        takes terms.len() <= 64, terms.iter().all(|&exponent| usize::from(exponent) < 2 * N)
    }

    /// Copies the acceptable candidates of `bytes` to `out` until either runs out.
    own fn accept(self, rule: &Candidates, bytes: &[u8], out: &mut [i32]) -> Progress {
        takes matches!(rule.stride, 4 | 20 | 24), rule.bits + rule.odd_skip <= rule.stride
    }

    /// FIPS 204, Algorithms 16 and 17. It may overwrite all of `bytes`.
    own fn pack(self, code: Code, values: &[i32], bytes: &mut [u8]) {
        takes self.handles(values, 32), bytes.len() >= code.len(values.len()),
            values.iter().all(|&value| code.convert(value) >> code.bits == 0)
    }

    /// FIPS 204, Algorithms 18 and 19.
    own fn unpack(self, code: Code, bytes: &[u8], values: &mut [i32]) {
        takes self.handles(values, 16), bytes.len() >= code.len(values.len())
    }

    /// a += b, not reduced.
    lanewise fn add(self, a: &mut [i32], b: &[i32]) {
        takes is_whole_vectors(a), a.len() == b.len(), below(a, 1 << 30), below(b, 1 << 30)
    }

    /// Whether any |a\[i\]| ≥ bound.
    lanewise fn exceeds(self, a: &[i32], bound: i32) -> bool {
        takes is_whole_vectors(a), below(a, 1 << 30), (1..=1 << 30).contains(&bound)
    }

    /// To mod± q.
    lanewise fn centre(self, q: i32, a: &mut [i32]) {
        takes is_whole_vectors(a), within(a, 0..q)
    }

    /// t ↦ bound − (t mod (2·bound + 1)), or its negative.
    lanewise fn fold(self, bound: i32, negate: bool, a: &mut [i32]) {
        takes is_whole_vectors(a), within(a, 0..3 * (2 * bound + 1))
    }

    /// (`high`, `low`) = Power2Round(`high` + `low`): FIPS 204, Algorithm 35.
    lanewise fn add_and_power2round(self, rounding: &Rounding, high: &mut [i32], low: &mut [i32]) {
        takes is_whole_vectors(high), high.len() == low.len(), within(high, 0..rounding.q), below(low, rounding.q)
    }

    /// FIPS 204, Algorithm 37, in place.
    lanewise fn high_bits(self, rounding: &Rounding, r: &mut [i32]) {
        takes is_whole_vectors(r), within(r, 0..rounding.q)
    }

    /// The same, into `high`.
    lanewise fn high_bits_of(self, rounding: &Rounding, r: &[i32], high: &mut [i32]) {
        takes is_whole_vectors(r), r.len() == high.len(), within(r, 0..rounding.q)
    }

    /// w = w − cs2 mod q. Tells whether the high bits changed or the low bits reach `bound`.
    lanewise fn subtract_and_test(self, rounding: &Rounding, w: &mut [i32], cs2: &[i32], bound: i32) -> bool {
        takes is_whole_vectors(w), w.len() == cs2.len(), within(w, 0..rounding.q),
            below(cs2, bound + 1), bound <= rounding.gamma2
    }

    /// FIPS 204, Algorithm 39: `ct0` becomes 1 where adding it changes the high bits of `r`, else 0.
    lanewise fn make_hint(self, rounding: &Rounding, r: &[i32], ct0: &mut [i32]) {
        takes is_whole_vectors(r), r.len() == ct0.len(), within(r, 0..rounding.q), below(ct0, rounding.q)
    }
}

impl Backend {
    /// A whole polynomial. The portable kernels also take a multiple of `piece` coefficients.
    fn handles(self, values: &[i32], piece: usize) -> bool {
        values.len() == N || self == Self::PORTABLE && !values.is_empty() && values.len().is_multiple_of(piece)
    }
}

/// The widest vector has 16 coefficients.
fn is_whole_vectors(values: &[i32]) -> bool {
    !values.is_empty() && values.len().is_multiple_of(16)
}

fn within(values: &[i32], range: Range<i32>) -> bool {
    // Without an early exit, it vectorises.
    values.iter().fold(true, |all, value| all & range.contains(value))
}

fn below(values: &[i32], size: i32) -> bool {
    within(values, 1 - size..size)
}

/// Lets a test count the calls.
#[inline(always)]
fn note_keccak() {
    #[cfg(test)]
    crate::tests::batches::note_keccak();
}

/// Lets a test see the mode of the CPU.
#[inline(always)]
fn note_arithmetic() {
    #[cfg(all(test, any(target_feature = "sse2", target_arch = "aarch64"), not(miri)))]
    crate::tests::steady::note_kernel();
}
