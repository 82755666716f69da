//! What public keys and signatures have in common: they are bytes that anyone may see.

use core::fmt;

/// `AsRef`, `TryFrom` and `Debug`, from the type's `as_bytes` and `from_bytes`.
macro_rules! public_bytes {
    ($type:ident<$set:ident: $bound:path>) => {
        impl<$set: $bound> AsRef<[u8]> for $type<$set> {
            fn as_ref(&self) -> &[u8] {
                self.as_bytes()
            }
        }

        impl<$set: $bound> TryFrom<&[u8]> for $type<$set> {
            type Error = $crate::Error;

            fn try_from(bytes: &[u8]) -> Result<Self, Self::Error> {
                Self::from_bytes(bytes)
            }
        }

        impl<$set: $bound> core::fmt::Debug for $type<$set> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                $crate::public_bytes::debug_prefix(stringify!($type), $set::NAME, self.as_bytes(), f)
            }
        }
    };
}

pub(crate) use public_bytes;

/// Enough of some public bytes to tell them from others.
pub(crate) fn debug_prefix(name: &str, set: &str, bytes: &[u8], f: &mut fmt::Formatter<'_>) -> fmt::Result {
    write!(f, "{name}<{set}>(")?;
    bytes.iter().take(8).try_for_each(|byte| write!(f, "{byte:02x}"))?;
    f.write_str("..)")
}
