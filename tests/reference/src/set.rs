//! The parameter sets, and the lengths and bounds that follow from them.

use crate::packing::bit_length;
use Scheme::{Draft, MlDsa, Round2, Round3, Skcn};

/// The specification that a set belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// FIPS 204.
    MlDsa,
    /// The initial public draft of FIPS 204, of 2023.
    Draft,
    /// CRYSTALS-Dilithium, round 3.1.
    Round3,
    /// CRYSTALS-Dilithium, round 2.
    Round2,
    /// The scheme of Cheng, Gong and Zhao, as its authors' code computes it.
    Skcn,
}

/// One parameter set, in the symbols of FIPS 204.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Set {
    /// The name that the `lattisig` command uses.
    pub name: &'static str,
    /// The specification.
    pub scheme: Scheme,
    /// Whether A, s1, s2 and y come from AES-256-CTR instead of SHAKE.
    pub aes: bool,
    /// Rows of A.
    pub k: usize,
    /// Columns of A.
    pub l: usize,
    /// Non-zero coefficients of a challenge.
    pub tau: usize,
    /// Most hint bits in a signature.
    pub omega: usize,
    /// Bits dropped from t.
    pub d: u32,
    /// The modulus.
    pub q: i64,
    /// The 512th root of unity that defines the NTT.
    pub zeta: i64,
    /// Bound on s1 and s2.
    pub eta: i64,
    /// Bound on c·s1 and c·s2.
    pub beta: i64,
    /// Range of the mask y.
    pub gamma1: i64,
    /// Half the width of a rounding bucket; for SKCN, q/16 rounded down.
    pub gamma2: i64,
    /// Bytes of c̃; 0 where the signature carries c itself.
    pub c_tilde_len: usize,
}

#[rustfmt::skip]
const fn row(name: &'static str, scheme: Scheme, numbers: [i64; 10]) -> Set {
    let [k, l, eta, tau, beta, gamma1, gamma2, omega, d, c_tilde_len] = numbers;
    let (q, zeta) = if matches!(scheme, Skcn) { (1952257, 7543) } else { (8380417, 1753) };
    Set {
        name, scheme, aes: false, q, zeta, eta, beta, gamma1, gamma2,
        k: k as usize, l: l as usize, tau: tau as usize, omega: omega as usize, d: d as u32,
        c_tilde_len: c_tilde_len as usize,
    }
}

#[rustfmt::skip]
const SHAKE_SETS: [Set; 11] = [
    //                            k  l  η  τ   β    γ1       γ2      ω    d   c̃
    row("ML-DSA-44",     MlDsa,  [4, 4, 2, 39, 78,  1 << 17, 95232,  80,  13, 32]),
    row("ML-DSA-65",     MlDsa,  [6, 5, 4, 49, 196, 1 << 19, 261888, 55,  13, 48]),
    row("ML-DSA-87",     MlDsa,  [8, 7, 2, 60, 120, 1 << 19, 261888, 75,  13, 64]),
    row("Dilithium2-R3", Round3, [4, 4, 2, 39, 78,  1 << 17, 95232,  80,  13, 32]),
    row("Dilithium3-R3", Round3, [6, 5, 4, 49, 196, 1 << 19, 261888, 55,  13, 32]),
    row("Dilithium5-R3", Round3, [8, 7, 2, 60, 120, 1 << 19, 261888, 75,  13, 32]),
    row("Dilithium1-R2", Round2, [3, 2, 7, 60, 375, 523776,  261888, 64,  14, 0]),
    row("Dilithium2-R2", Round2, [4, 3, 6, 60, 325, 523776,  261888, 80,  14, 0]),
    row("Dilithium3-R2", Round2, [5, 4, 5, 60, 275, 523776,  261888, 96,  14, 0]),
    row("Dilithium4-R2", Round2, [6, 5, 3, 60, 175, 523776,  261888, 120, 14, 0]),
    row("SKCN",          Skcn,   [5, 4, 2, 60, 118, 244032,  122016, 96,  13, 0]),
];

const fn aes_twin(name: &'static str, of: Set) -> Set {
    Set { name, aes: true, ..of }
}

const fn draft_of(name: &'static str, standard: Set) -> Set {
    Set { name, scheme: Draft, ..standard }
}

/// Every parameter set.
#[rustfmt::skip]
pub const SETS: [Set; 21] = {
    let [ml44, ml65, ml87, r3_2, r3_3, r3_5, r2_1, r2_2, r2_3, r2_4, skcn] = SHAKE_SETS;
    [
        ml44, ml65, ml87,
        r3_2, r3_3, r3_5,
        aes_twin("Dilithium2-AES-R3", r3_2),
        aes_twin("Dilithium3-AES-R3", r3_3),
        aes_twin("Dilithium5-AES-R3", r3_5),
        r2_1, r2_2, r2_3, r2_4,
        aes_twin("Dilithium1-AES-R2", r2_1),
        aes_twin("Dilithium2-AES-R2", r2_2),
        aes_twin("Dilithium3-AES-R2", r2_3),
        aes_twin("Dilithium4-AES-R2", r2_4),
        skcn,
        draft_of("ML-DSA-44-ipd", ml44),
        draft_of("ML-DSA-65-ipd", ml65),
        draft_of("ML-DSA-87-ipd", ml87),
    ]
};

impl Set {
    /// The set of that name, ignoring case.
    pub fn named(name: &str) -> Option<Set> {
        SETS.into_iter().find(|set| set.name.eq_ignore_ascii_case(name))
    }

    /// Bytes of the seed ξ.
    pub fn seed_len(&self) -> usize {
        if self.scheme == Round2 { 96 } else { 32 }
    }

    /// Bytes of the public key's hash tr.
    pub fn tr_len(&self) -> usize {
        match self.scheme {
            MlDsa | Draft => 64,
            Round3 => 32,
            Round2 | Skcn => 48,
        }
    }

    /// Bytes of the message representative μ.
    pub fn mu_len(&self) -> usize {
        match self.scheme {
            MlDsa | Draft | Round3 => 64,
            Round2 | Skcn => 48,
        }
    }

    /// Bytes of the mask seed ρ′.
    pub fn mask_seed_len(&self) -> usize {
        match self.scheme {
            MlDsa | Draft | Round3 => 64,
            Round2 => 48,
            Skcn => 80,
        }
    }

    /// Bytes of a public key.
    pub fn public_key_len(&self) -> usize {
        32 + self.k * 32 * self.t1_bits() as usize
    }

    /// Bytes of a private key.
    pub fn private_key_len(&self) -> usize {
        let bits = (self.l + self.k) * self.eta_bits() as usize + self.k * self.d as usize;
        32 + 32 + self.tr_len() + 32 * bits
    }

    /// Bytes of a signature.
    pub fn signature_len(&self) -> usize {
        let challenge = if self.c_tilde_len == 0 { 40 } else { self.c_tilde_len };
        challenge + self.z_len() + self.omega + self.k
    }

    /// ‖z‖ must be below this.
    pub fn z_bound(&self) -> i64 {
        self.gamma1 - self.beta
    }

    /// ‖r0‖ must be below this. SKCN's r0 is scaled by 8.
    pub fn r0_bound(&self) -> i64 {
        match self.scheme {
            Skcn => self.q / 2 - 8 * self.beta,
            _ => self.gamma2 - self.beta,
        }
    }

    /// How many values the high part of a coefficient can take.
    pub fn buckets(&self) -> i64 {
        (self.q - 1) / (2 * self.gamma2)
    }

    pub(crate) fn t1_bits(&self) -> u32 {
        bit_length(self.q - 1) - self.d
    }

    pub(crate) fn eta_bits(&self) -> u32 {
        bit_length(2 * self.eta)
    }

    pub(crate) fn z_bits(&self) -> u32 {
        1 + bit_length(self.gamma1 - 1)
    }

    pub(crate) fn z_len(&self) -> usize {
        self.l * 32 * self.z_bits() as usize
    }
}
