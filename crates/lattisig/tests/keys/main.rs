//! Run-time keys, key files and composites. Most of it needs `--all-features`.

mod any;
mod bundles;
mod causes;
#[cfg(feature = "composite")]
mod composite;
#[cfg(feature = "composite")]
mod composite_outside;
#[cfg(feature = "encryption")]
mod encryption;
mod files;
#[cfg(all(feature = "jwk", feature = "cose"))]
mod jose_cose;
mod messages;
mod outside;
mod released;
mod round3;
#[cfg(all(feature = "jwk", feature = "cose"))]
mod sets;
mod support;
mod traits;
#[cfg(all(feature = "composite", feature = "encryption", feature = "jwk", feature = "cose"))]
mod troublesome;
#[cfg(target_os = "linux")]
mod wiping;
