//! The bytes of keys and signatures.

use crate::Scheme::{Draft, MlDsa, Round2, Round3, Skcn};
use crate::packing::{bit_length, pack_below, polys, unpack_below};
use crate::{Poly, Set, pack, unpack};

/// The parts of a private key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrivateKey {
    /// The seed of A.
    pub rho: Vec<u8>,
    /// K, from which masks are derived.
    pub key: Vec<u8>,
    /// The hash of the public key.
    pub tr: Vec<u8>,
    /// The secret that A multiplies.
    pub s1: Vec<Poly>,
    /// The secret error.
    pub s2: Vec<Poly>,
    /// The low part of t.
    pub t0: Vec<Poly>,
}

/// The parts of a signature.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    /// The challenge hash; empty in round 2 and SKCN.
    pub c_tilde: Vec<u8>,
    /// The challenge.
    pub c: Poly,
    /// The response, centred.
    pub z: Vec<Poly>,
    /// The hint bits, each 0 or 1.
    pub h: Vec<Poly>,
}

impl Set {
    /// Algorithm 22.
    pub fn encode_public_key(&self, rho: &[u8], t1: &[Poly]) -> Vec<u8> {
        [rho, &pack(self.t1_bits(), t1.as_flattened())].concat()
    }

    /// Algorithm 23: (ρ, t1), or `None` if the length is wrong.
    pub fn decode_public_key<'a>(&self, pk: &'a [u8]) -> Option<(&'a [u8], Vec<Poly>)> {
        (pk.len() == self.public_key_len()).then(|| (&pk[..32], polys(&unpack(self.t1_bits(), &pk[32..]))))
    }

    /// Algorithm 24.
    pub fn encode_private_key(&self, sk: &PrivateKey) -> Vec<u8> {
        let s = pack_below(self.eta, self.eta_bits(), &[&sk.s1[..], &sk.s2].concat());
        let t0 = pack_below(1 << (self.d - 1), self.d, &sk.t0);
        match self.scheme {
            Skcn => [&sk.rho[..], &sk.key, &s, &sk.tr, &t0].concat(),
            _ => [&sk.rho[..], &sk.key, &sk.tr, &s, &t0].concat(),
        }
    }

    /// Algorithm 25.
    pub fn decode_private_key(&self, mut sk: &[u8]) -> PrivateKey {
        assert_eq!(sk.len(), self.private_key_len(), "length of the private key");
        let mut take = |count: usize| sk.split_off(..count).expect("checked above").to_vec();
        let s_len = (self.l + self.k) * 32 * self.eta_bits() as usize;
        let (rho, key) = (take(32), take(32));
        let (tr, s) = if self.scheme == Skcn {
            let s = take(s_len);
            (take(self.tr_len()), s)
        } else {
            (take(self.tr_len()), take(s_len))
        };
        let mut s1 = unpack_below(self.eta, self.eta_bits(), &s);
        let s2 = s1.split_off(self.l);
        let t0 = unpack_below(1 << (self.d - 1), self.d, sk);
        PrivateKey { rho, key, tr, s1, s2, t0 }
    }

    /// Algorithm 26. It does not test the norm of z, and panics only on what has no encoding:
    /// more than ω hint bits, or a coefficient of z too wide for its field.
    pub fn encode_signature(&self, signature: &Signature) -> Vec<u8> {
        let (z, h) = (self.encode_z(&signature.z), self.encode_hint(&signature.h));
        match self.scheme {
            MlDsa | Draft | Round3 => [signature.c_tilde.clone(), z, h].concat(),
            Round2 | Skcn => [z, h, encode_c(&signature.c)].concat(),
        }
    }

    /// Algorithm 27. `None` if the length is wrong or the hint or challenge is malformed.
    pub fn decode_signature(&self, bytes: &[u8]) -> Option<Signature> {
        if bytes.len() != self.signature_len() {
            return None;
        }
        let (c_tilde, rest) = bytes.split_at(self.c_tilde_len);
        let (z, rest) = rest.split_at(self.z_len());
        let (h, c) = rest.split_at(self.omega + self.k);
        Some(Signature {
            c_tilde: c_tilde.to_vec(),
            c: match self.scheme {
                MlDsa | Draft | Round3 => self.c_from(c_tilde),
                Round2 | Skcn => self.decode_c(c)?,
            },
            z: self.decode_z(z),
            h: self.decode_hint(h)?,
        })
    }

    /// Algorithm 28.
    pub fn encode_w1(&self, w1: &[Poly]) -> Vec<u8> {
        pack(bit_length(self.buckets() - 1), w1.as_flattened())
    }

    /// A signature holds this less z.
    fn z_top(&self) -> i64 {
        match self.scheme {
            MlDsa | Draft | Round3 => self.gamma1,
            Round2 => self.gamma1 - 1,
            Skcn => self.z_bound(),
        }
    }

    /// z as a signature holds it. SKCN writes eight values as the top 16 bits of each, then the
    /// low 3 bits of each, all big-endian.
    pub fn encode_z(&self, z: &[Poly]) -> Vec<u8> {
        if self.scheme != Skcn {
            return pack_below(self.z_top(), self.z_bits(), z);
        }
        let mut bytes = Vec::new();
        for group in z.as_flattened().chunks(8) {
            let mut low = 0u32;
            for (i, z) in group.iter().enumerate() {
                let a = self.z_top() - z;
                bytes.extend(u16::try_from(a >> 3).expect("z fits in 19 bits").to_be_bytes());
                low |= (a as u32 % 8) << (21 - 3 * i);
            }
            bytes.extend(&low.to_be_bytes()[1..]);
        }
        bytes
    }

    /// The inverse of [`Set::encode_z`].
    pub fn decode_z(&self, bytes: &[u8]) -> Vec<Poly> {
        if self.scheme != Skcn {
            return unpack_below(self.z_top(), self.z_bits(), bytes);
        }
        let mut z = Vec::new();
        for group in bytes.chunks(19) {
            let low = i64::from(u32::from_be_bytes([0, group[16], group[17], group[18]]));
            for i in 0..8 {
                let high = i64::from(u16::from_be_bytes([group[2 * i], group[2 * i + 1]]));
                z.push(self.z_top() - (8 * high + (low >> (21 - 3 * i)) % 8));
            }
        }
        polys(&z)
    }

    /// Algorithm 20.
    fn encode_hint(&self, h: &[Poly]) -> Vec<u8> {
        let (mut positions, mut totals) = (Vec::new(), Vec::new());
        for bits in h {
            positions.extend((0..=255u8).filter(|&j| bits[usize::from(j)] != 0));
            assert!(positions.len() <= self.omega, "more than ω hint bits");
            totals.push(positions.len() as u8);
        }
        positions.resize(self.omega, 0);
        [positions, totals].concat()
    }

    /// Algorithm 21.
    fn decode_hint(&self, bytes: &[u8]) -> Option<Vec<Poly>> {
        let (positions, totals) = bytes.split_at(self.omega);
        let mut h = vec![[0; 256]; self.k];
        let mut first = 0;
        for (bits, &total) in h.iter_mut().zip(totals) {
            let total = usize::from(total);
            if total < first || total > self.omega {
                return None;
            }
            for index in first..total {
                if index > first && positions[index - 1] >= positions[index] {
                    return None;
                }
                bits[usize::from(positions[index])] = 1;
            }
            first = total;
        }
        positions[first..].iter().all(|&padding| padding == 0).then_some(h)
    }

    fn decode_c(&self, bytes: &[u8]) -> Option<Poly> {
        let (bitmap, signs) = (unpack(1, &bytes[..32]), unpack(1, &bytes[32..]));
        let positions: Vec<usize> = (0..256).filter(|&i| bitmap[i] == 1).collect();
        if positions.len() != self.tau || signs[self.tau..].contains(&1) {
            return None;
        }
        let mut c = [0; 256];
        for (i, sign) in positions.into_iter().zip(signs) {
            c[i] = 1 - 2 * sign;
        }
        Some(c)
    }
}

/// Round 2 and SKCN: a bitmap of the non-zero coefficients, then their signs in the same order.
fn encode_c(c: &Poly) -> Vec<u8> {
    let mut signs: Vec<i64> = c.iter().filter(|&&x| x != 0).map(|&x| i64::from(x < 0)).collect();
    signs.resize(64, 0);
    [pack(1, &c.map(i64::abs)), pack(1, &signs)].concat()
}
