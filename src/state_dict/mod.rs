//! Named tensors, as in a PyTorch state dict. This module depends on no model and no file layout.
//!
//! A [`StateDict`] maps keys to tensors, and converts to and from safetensors. A [`Stateful`] value
//! saves itself into one, under a [`StateKey`].

mod csr;
mod key;
mod stateful;
mod tensor_map;

pub use key::{Section, StateKey};
pub use stateful::Stateful;
pub(crate) use stateful::impl_stateful;
pub use tensor_map::{Element, StateDict, create_corrupt_entry_error};
