//! The C interface to `voxwing-runtime`. Its reference is `include/voxwing.h`, which is generated
//! from the comments here and opens with the rules that hold for every function.
//!
//! A pointer that may be null is an `Option` of a reference wherever Rust allows, so most functions
//! need no `unsafe` of their own. The rest are unsafe for one reason: they trust C's pointers to be
//! what the header says.

#![expect(unsafe_code, reason = "this is the boundary with C")]

// The header follows this order. The blank lines keep rustfmt from sorting it.
mod status;

mod space;

mod navigation;

mod streaming;

mod contents;

mod craft;

mod queries;

mod searcher;

mod crowd;

mod shape;

mod collision;

mod progress;

mod baker;

mod arguments;
#[cfg(all(test, feature = "header-test"))]
mod header;
mod threads;
