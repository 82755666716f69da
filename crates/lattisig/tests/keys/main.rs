//! Run-time keys, key files and composites. Most of it needs `--all-features`.

mod any;
#[cfg(feature = "composite")]
mod composite;
#[cfg(feature = "composite")]
mod composite_outside;
#[cfg(feature = "encryption")]
mod encryption;
mod files;
#[cfg(all(feature = "jwk", feature = "cose"))]
mod jose_cose;
mod outside;
mod released;
mod support;
mod traits;
#[cfg(target_os = "linux")]
mod wiping;
