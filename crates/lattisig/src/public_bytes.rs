//! What public keys and signatures have in common: they are bytes that anyone may see.

/// `AsRef`, and a `Debug` that shows enough of the bytes to tell them from others. With a suite, `TryFrom` too.
macro_rules! public_bytes {
    ($type:ident $(<$suite:ident>)?, $algorithm:expr) => {
        impl$(<$suite: Suite>)? AsRef<[u8]> for $type$(<$suite>)? {
            fn as_ref(&self) -> &[u8] {
                self.as_bytes()
            }
        }

        impl$(<$suite: Suite>)? core::fmt::Debug for $type$(<$suite>)? {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                let algorithm: fn(&Self) -> &str = $algorithm;
                write!(f, "{}<{}>(", stringify!($type), algorithm(self))?;
                self.as_bytes().iter().take(8).try_for_each(|byte| write!(f, "{byte:02x}"))?;
                f.write_str("..)")
            }
        }

        $(impl<$suite: Suite> TryFrom<&[u8]> for $type<$suite> {
            type Error = Error;

            fn try_from(bytes: &[u8]) -> Result<Self, Error> {
                Self::from_bytes(bytes)
            }
        })?
    };
}

pub(crate) use public_bytes;
