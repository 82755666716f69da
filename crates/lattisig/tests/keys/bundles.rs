//! Whose keys count among several certificates.

use lattisig::{Encoding, Error, KeyFile, KeySet};

use crate::support::{ML_DSA, armoured, assert_says, identifier, key, refusal, spki, tlv};

const ED25519: &str = "1.3.101.112";

/// The value of basicConstraints, if there is one.
type Constraints = Option<&'static [u8]>;
const AUTHORITY: Constraints = Some(b"\x30\x06\x01\x01\xff\x02\x01\x00");
const LEAF: Constraints = Some(b"\x30\x00");
/// DER leaves the default out, but some programs write it.
const SPELT_OUT_LEAF: Constraints = Some(b"\x30\x03\x01\x01\x00");
const UNREADABLE: Constraints = Some(b"\x30\x03");

/// The issuer, the subject and the constraints.
type Link = (&'static str, &'static str, Constraints);

fn certificate((issuer, subject, constraints): Link, key: &[u8]) -> String {
    let [issuer, subject] = [issuer, subject].map(|name| tlv(0x30, &[&tlv(0x0c, &[name.as_bytes()])]));
    let algorithm = identifier(ED25519, &[]);
    let other = identifier("2.5.29.14", &tlv(4, &[b"\x04\x00"]));
    let basic = constraints.map(|value| identifier("2.5.29.19", &[&b"\x01\x01\xff"[..], &tlv(4, &[value])].concat()));
    let extensions = tlv(0xa3, &[&tlv(0x30, &[&other, &basic.unwrap_or_default()])]);
    let start = b"\xa0\x03\x02\x01\x02\x02\x01\x01";
    let signed = tlv(0x30, &[start, &algorithm, &issuer, b"\x30\x00", &subject, key, &extensions]);
    armoured("CERTIFICATE", &tlv(0x30, &[&signed, &algorithm, b"\x03\x01\x00"]))
}

/// Link `n` certifies a key of `ML_DSA[n]`.
fn certificates(links: &[Link]) -> Vec<String> {
    let public = |set| key(set).verifying_key().encode(Encoding::Der).unwrap();
    links.iter().zip(ML_DSA).map(|(link, set)| certificate(*link, &public(set))).collect()
}

/// In any order, and if given twice, the first `count` links are the subjects. With 0, the bundle is in doubt.
#[track_caller]
fn assert_subjects(count: usize, links: &[Link]) {
    let mut blocks = certificates(links);
    for turn in 0..2 * links.len() {
        blocks.rotate_left(1);
        if turn == links.len() {
            blocks.reverse();
        }
        for copies in [1, 2] {
            let set = KeySet::parse(blocks.concat().repeat(copies).as_bytes()).unwrap();
            assert_eq!(set.keys().len(), copies * links.len());
            if count == 0 {
                assert_says(set.main_keys().unwrap_err(), "does not show which is the subject's");
                assert!(set.single().is_err());
                continue;
            }
            let main = set.main_keys().unwrap();
            let counts = ML_DSA.map(|set| main.iter().any(|key| key.algorithm() == Some(set)));
            assert_eq!(counts, [0, 1, 2].map(|n| n < count), "turn {turn}");
            assert_eq!(set.single().unwrap().algorithm(), main[0].algorithm());
        }
    }
}

#[test]
fn no_authority_counts_beside_a_certificate_that_is_none() {
    let root = ("root", "root", AUTHORITY);
    for leaf in [LEAF, SPELT_OUT_LEAF, None] {
        assert_subjects(1, &[("middle", "leaf", leaf), ("root", "middle", AUTHORITY), root]);
        // A link is missing, a name is spelt in two ways, all names are the same, or there is no chain.
        for (issuer, subject) in [("middle", "leaf"), ("ROOT", "leaf"), ("root", "root"), ("leaf", "leaf")] {
            assert_subjects(1, &[(issuer, subject, leaf), root]);
        }
        assert_subjects(1, &[("root", "leaf", leaf), ("root", "beside", AUTHORITY), root]);
        assert_subjects(2, &[("root", "a", leaf), ("root", "b", leaf), root]);
        assert_subjects(2, &[("a", "a", leaf), ("b", "b", leaf)]);
    }
    assert_subjects(2, &[("one", "a", LEAF), ("another", "b", LEAF), root]);
}

#[test]
fn a_complete_chain_of_authorities_gives_its_end_and_a_list_gives_all() {
    for authority in [AUTHORITY, None] {
        assert_subjects(1, &[("middle", "end", authority), ("root", "middle", authority), ("root", "root", authority)]);
        assert_subjects(1, &[("middle", "end", authority), ("root", "middle", authority)]);
        assert_subjects(3, &[("a", "a", authority), ("b", "b", authority), ("c", "c", authority)]);
        assert_subjects(1, &[("root", "alone", authority)]);
    }
}

#[test]
fn any_other_doubt_is_an_error() {
    for authority in [AUTHORITY, None] {
        assert_subjects(0, &[("missing", "end", authority), ("root", "root", authority)]);
        assert_subjects(0, &[("missing", "end", authority), ("root", "middle", authority)]);
        assert_subjects(0, &[("root", "root", authority), ("root", "root", authority)]);
        assert_subjects(0, &[("a", "b", authority), ("b", "a", authority)]);
    }
    assert_subjects(0, &[("root", "a", AUTHORITY), ("root", "b", AUTHORITY), ("root", "root", AUTHORITY)]);
    assert_subjects(0, &[("missing", "end", AUTHORITY), ("root", "root", None)]);
    for issued in [AUTHORITY, LEAF, None] {
        assert_subjects(0, &[("root", "end", issued), ("root", "root", LEAF)]);
    }
    let foreign = certificate(("other", "other", AUTHORITY), &spki(ED25519, &[9; 32]));
    assert_says(refusal(certificates(&[("root", "end", AUTHORITY)]).concat() + &foreign), "which is the subject's");
    assert_subjects(0, &[("root", "leaf", UNREADABLE), ("root", "root", AUTHORITY)]);
    assert!(KeyFile::parse(certificates(&[("root", "leaf", UNREADABLE)])[0].as_bytes()).is_ok());
}

#[test]
fn an_authority_does_not_stand_in_for_a_foreign_or_damaged_subject() {
    let root = &certificates(&[("root", "root", AUTHORITY)])[0];
    let foreign = certificate(("middle", "leaf", LEAF), &spki(ED25519, &[9; 32]));
    assert_eq!(refusal([root, &*foreign].concat()), Error::ForeignKey(Some("Ed25519")));
    let damaged = refusal([root, &*armoured("CERTIFICATE", b"\x30\x00")].concat());
    assert_eq!(damaged, Error::UnusableKey(lattisig::KeyProblem::OtherDer));
}
