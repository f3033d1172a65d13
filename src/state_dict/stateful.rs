//! The trait for values that training mutates, and its implementations for tensors and containers.

use std::rc::Rc;

use nalgebra::DMatrix;

use super::{Element, StateDict, StateKey};
use crate::Result;
use crate::rng::Rng;

/// A value whose mutable state can be saved to a [`StateDict`] and loaded from one.
pub trait Stateful {
    /// Inserts the state under `key`. Tensors are borrowed, not copied.
    fn save_state<'a>(&'a self, key: &StateKey, state: &mut StateDict<'a>);

    /// Overwrites the state with the entries under `key`. As with PyTorch's `load_state_dict`, the
    /// value must have been constructed with the saved shapes.
    ///
    /// # Errors
    /// If an entry is missing, or has the wrong type or size. The value is then partly overwritten.
    fn load_state(&mut self, key: &StateKey, state: &StateDict) -> Result<()>;
}

/// Implements [`Stateful`] from rows of the form `"name" in Section => place`.
///
/// The names are part of the workspace format. Without `in Section`, a row inherits the section of
/// its parent, and the name `""` puts its entries directly under the parent's path. The optional
/// `after_load` block recomputes derived values. `json Type` stores a whole value as one JSON entry.
macro_rules! impl_stateful {
    (json $($type:ty),+) => {$(
        impl $crate::state_dict::Stateful for $type {
            fn save_state<'a>(
                &'a self,
                key: &$crate::state_dict::StateKey,
                state: &mut $crate::state_dict::StateDict<'a>,
            ) {
                state.insert_json(&key.to_string(), self);
            }

            fn load_state(
                &mut self,
                key: &$crate::state_dict::StateKey,
                state: &$crate::state_dict::StateDict,
            ) -> $crate::Result<()> {
                *self = state.get_json(&key.to_string())?;
                Ok(())
            }
        }
    )+};
    (
        $type:ty,
        |$this:ident| { $($name:literal $(in $section:ident)? => $place:expr),+ $(,)? }
        $(after_load $after_load:block)?
    ) => {
        impl $crate::state_dict::Stateful for $type {
            fn save_state<'a>(
                &'a self,
                key: &$crate::state_dict::StateKey,
                state: &mut $crate::state_dict::StateDict<'a>,
            ) {
                let $this = self;
                $(
                    let row_key =
                        key.join($name)$(.with_section($crate::state_dict::Section::$section))?;
                    $crate::state_dict::Stateful::save_state(&$place, &row_key, state);
                )+
            }

            fn load_state(
                &mut self,
                key: &$crate::state_dict::StateKey,
                state: &$crate::state_dict::StateDict,
            ) -> $crate::Result<()> {
                let $this = self;
                $(
                    let row_key =
                        key.join($name)$(.with_section($crate::state_dict::Section::$section))?;
                    $crate::state_dict::Stateful::load_state(&mut $place, &row_key, state)?;
                )+
                $($after_load)?
                Ok(())
            }
        }
    };
}
pub(crate) use impl_stateful;

impl_stateful!(json bool, i32, usize, Rng);

/// The stored shape is columns × rows, as in [`StateDict::insert_matrix`].
impl<T: Element + nalgebra::Scalar> Stateful for DMatrix<T> {
    fn save_state<'a>(&'a self, key: &StateKey, state: &mut StateDict<'a>) {
        state.insert_view(&key.to_string(), &[self.ncols(), self.nrows()], self.as_slice());
    }

    fn load_state(&mut self, key: &StateKey, state: &StateDict) -> Result<()> {
        state.copy_into(&key.to_string(), self.as_mut_slice())
    }
}

impl Stateful for [f32] {
    fn save_state<'a>(&'a self, key: &StateKey, state: &mut StateDict<'a>) {
        state.insert_borrowed(&key.to_string(), self);
    }

    fn load_state(&mut self, key: &StateKey, state: &StateDict) -> Result<()> {
        state.copy_into(&key.to_string(), self)
    }
}

/// Each item is stored under its index.
impl<T: Stateful> Stateful for [T] {
    fn save_state<'a>(&'a self, key: &StateKey, state: &mut StateDict<'a>) {
        for (index, item) in self.iter().enumerate() {
            item.save_state(&key.join(index), state);
        }
    }

    fn load_state(&mut self, key: &StateKey, state: &StateDict) -> Result<()> {
        let mut items = self.iter_mut().enumerate();
        items.try_for_each(|(index, item)| item.load_state(&key.join(index), state))
    }
}

/// `None` has no entries, and remains `None` after loading.
impl<T: Stateful> Stateful for Option<T> {
    fn save_state<'a>(&'a self, key: &StateKey, state: &mut StateDict<'a>) {
        if let Some(value) = self {
            value.save_state(key, state);
        }
    }

    fn load_state(&mut self, key: &StateKey, state: &StateDict) -> Result<()> {
        self.as_mut().map_or(Ok(()), |value| value.load_state(key, state))
    }
}

/// Loading clones a shared value first.
impl<T: Stateful + Clone> Stateful for Rc<T> {
    fn save_state<'a>(&'a self, key: &StateKey, state: &mut StateDict<'a>) {
        T::save_state(self, key, state);
    }

    fn load_state(&mut self, key: &StateKey, state: &StateDict) -> Result<()> {
        Self::make_mut(self).load_state(key, state)
    }
}
