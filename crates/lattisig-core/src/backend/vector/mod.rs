//! What the vector backends of all architectures share.

pub mod butterfly;

/// Defines methods whose bodies are intrinsics. Trait methods cannot carry `#[target_feature]`, so
/// these use `unsafe`. A vector type must therefore stay within its architecture's folder, and be
/// named there only by functions that enable its instructions.
///
/// Forced inline without optimisation, their temporaries would give Keccak a frame of 80 KiB.
macro_rules! methods {
    ($(fn $name:ident $args:tt -> $out:ty $body:block)*) => {$(
        #[cfg_attr(debug_assertions, inline)]
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn $name $args -> $out {
            // SAFETY: a vector type is used only by functions that enable its instructions.
            unsafe { $body }
        }
    )*};
}
pub(crate) use methods;

/// Implements operators for a type with the methods `new` and `get`.
macro_rules! operators {
    ($vector:ty: $($trait:ident<$rhs:ty>::$name:ident($other:ident) = $intrinsic:ident($operand:expr);)*) => {$(
        impl $trait<$rhs> for $vector {
            type Output = Self;

            methods! {
                fn $name(self, $other: $rhs) -> Self { Self::new($intrinsic(self.get(), $operand)) }
            }
        }
    )*};
}
pub(crate) use operators;
