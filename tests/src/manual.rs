//! The examples of the manual, as doctests.

#[doc = include_str!("../../README.md")]
struct Readme;

#[doc = include_str!("../../docs/embedded.md")]
struct Embedded;

#[doc = include_str!("../../docs/guide.md")]
struct Guide;

#[doc = include_str!("../../docs/hybrid.md")]
struct Hybrid;

#[doc = include_str!("../../docs/keys.md")]
struct Keys;

#[doc = include_str!("../../docs/schemes.md")]
struct Schemes;

#[doc = include_str!("../../docs/integration.md")]
struct Integration;
