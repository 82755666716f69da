//! Which certificates of a bundle are its subjects. The others are authorities, which must not sign in their place.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::der::Certificate;

/// Those whose keys count, or none if there is any doubt. Names alone cannot tell: a chain may lack a link, come in
/// any order, or spell a name in two ways.
pub(super) fn subjects<'a>(bundle: &BTreeSet<Certificate<'a>>) -> BTreeSet<Certificate<'a>> {
    let is_self_issued = |it: &Certificate<'_>| it.issuer == it.subject;
    let issuers = BTreeSet::from_iter(bundle.iter().filter(|it| !is_self_issued(it)).map(|it| it.issuer));
    let has_issued = |it: &Certificate<'_>| issuers.contains(it.subject);
    // Certificates that are each their own issuer, under different names, stand in no chain.
    let are_unrelated = |some: &[Certificate<'_>]| {
        some.iter().all(is_self_issued) && BTreeSet::from_iter(some.iter().map(|it| it.subject)).len() == some.len()
    };

    let leaves = Vec::from_iter(bundle.iter().copied().filter(|it| !it.is_authority.unwrap_or_else(|| has_issued(it))));
    let chain_ends = Vec::from_iter(bundle.iter().copied().filter(|it| !has_issued(it)));
    let subjects = match (&leaves[..], &chain_ends[..]) {
        ([], [end]) if !is_self_issued(end) => chain_ends,
        ([], _) if issuers.is_empty() && are_unrelated(&chain_ends) => chain_ends,
        // Programs issue under a certificate that says that it is no authority, too.
        _ if leaves.iter().any(has_issued) => Vec::new(),
        // One without basicConstraints may be an old root, or another authority unless all are peers by their names.
        _ if !issuers.is_empty() && leaves.iter().any(|it| it.is_authority.is_none() && is_self_issued(it)) => {
            Vec::new()
        }
        ([_], _) => leaves,
        ([first, ..], _)
            if leaves.iter().all(|it| it.is_authority == Some(false))
                || leaves.iter().all(|it| it.issuer == first.issuer && !is_self_issued(it))
                || are_unrelated(&leaves) =>
        {
            leaves
        }
        _ => Vec::new(),
    };
    subjects.into_iter().collect()
}
