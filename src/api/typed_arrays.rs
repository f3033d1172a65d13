//! Large numeric arrays in results. In WebAssembly each is a JavaScript typed array, so that it is
//! copied out of the module's memory once. On other targets it is a `Vec`.

use serde::{Serialize, Serializer};

macro_rules! define_typed_array {
    ($name:ident, $element:ty) => {
        #[doc = concat!("An array of `", stringify!($element), "`.")]
        pub struct $name(
            #[cfg(target_arch = "wasm32")] pub js_sys::$name,
            #[cfg(not(target_arch = "wasm32"))] pub Vec<$element>,
        );

        impl From<&[$element]> for $name {
            fn from(values: &[$element]) -> Self {
                Self(values.into())
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                #[cfg(target_arch = "wasm32")]
                return serde_wasm_bindgen::preserve::serialize(&self.0, serializer);
                #[cfg(not(target_arch = "wasm32"))]
                return self.0.serialize(serializer);
            }
        }
    };
}

define_typed_array!(Float32Array, f32);
define_typed_array!(Uint32Array, u32);
