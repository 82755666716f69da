//! Loading an expanded private key, on every set and route.

use lattisig::{Error, KeyField};
use lattisig_reference::{PrivateKey, SETS, Set};
use lattisig_tests::{Path, Secret, fixed_seed};

fn check(field: KeyField, damage: impl Fn(Set, &mut PrivateKey)) {
    for set in SETS {
        let mut key = set.decode_private_key(&set.keygen(&fixed_seed(set)).1);
        damage(set, &mut key);
        let bytes = set.encode_private_key(&key);
        for path in Path::all(set) {
            assert_eq!(path.keys(Secret::Expanded(&bytes)).err(), Some(Error::CorruptPrivateKey(field)), "{path}");
        }
    }
}

/// Keys store η − s without a sign, so only values below −η can be out of range.
#[test]
fn secrets_out_of_range() {
    check(KeyField::S1, |set, key| key.s1[0][0] = -set.eta - 1);
    check(KeyField::S1, |set, key| key.s1[set.l - 1][255] = -set.eta - 1);
    check(KeyField::S2, |set, key| key.s2[0][0] = -set.eta - 1);
    check(KeyField::S2, |set, key| key.s2[set.k - 1][255] = -set.eta - 1);
}

#[test]
fn a_t0_that_does_not_follow_from_the_secrets() {
    let other = |value: &mut i64| *value = i64::from(*value == 0);
    check(KeyField::T0, |_, key| other(&mut key.t0[0][0]));
    check(KeyField::T0, |set, key| other(&mut key.t0[set.k - 1][255]));
    check(KeyField::T0, |_, key| other(&mut key.s1[1][7]));
    check(KeyField::T0, |_, key| other(&mut key.s2[1][7]));
    check(KeyField::T0, |_, key| key.rho[31] ^= 1);
}

#[test]
fn a_tr_that_is_not_the_hash_of_the_public_key() {
    check(KeyField::Tr, |_, key| key.tr[0] ^= 1);
    check(KeyField::Tr, |set, key| key.tr[set.tr_len() - 1] ^= 0x80);
}
