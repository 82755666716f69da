//! The tests through the public API, in one binary.

mod acvp;
mod authors;
mod cctv;
mod json;
mod nist_records;
