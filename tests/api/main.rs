//! The tests through the public API, in one binary.

mod generators;
mod json;

// Known answers.
mod acvp;
mod authors;
mod cctv;
mod nist_records;

// Every set and route against the reference.
mod agreement;
mod boundaries;
mod forgeries;
mod private_keys;

// The API as its users meet it.
mod batches;
mod blank_keys;
mod bootloader;
mod builds;
mod errors;
mod keys;
mod layers;
mod low_memory;
mod messages;
mod pinned_keys;
mod prepared;
mod traits;
