//! What the tests share. The 18 sets are instantiated here, once, behind [`Path`], so that a test is
//! an ordinary loop over sets and routes.

mod path;
mod routes;

pub use path::{Input, Keys, Path, Route, Secret, Verdict};
