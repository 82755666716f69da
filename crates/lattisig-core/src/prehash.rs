//! The hashes of HashML-DSA.

use core::fmt;

macro_rules! hashes {
    ($($variant:ident = $arc:literal, $name:literal, $len:literal;)*) => {
        /// A hash for HashML-DSA (FIPS 204, section 5.4). The caller computes the digest.
        ///
        /// ML-DSA-44, -65 and -87 sign only digests of at least 256, 384 and 512 bits, which keep their
        /// strength. They verify any.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "defmt", derive(defmt::Format))]
        #[non_exhaustive]
        pub enum PreHash {$(
            #[doc = concat!($name, ", with ", $len, " bytes of output.")]
            $variant,
        )*}

        impl PreHash {
            /// Every hash.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The name in its standard, such as `"SHA-512/256"`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The bytes of a digest.
            pub const fn digest_len(self) -> usize {
                match self { $(Self::$variant => $len,)* }
            }

            /// The object identifier, in DER with its tag and length.
            pub const fn oid_der(self) -> &'static [u8] {
                match self { $(Self::$variant => &[6, 9, 0x60, 0x86, 0x48, 1, 0x65, 3, 4, 2, $arc],)* }
            }
        }
    };
}

hashes! {
    Sha256 = 1, "SHA-256", 32;
    Sha384 = 2, "SHA-384", 48;
    Sha512 = 3, "SHA-512", 64;
    Sha224 = 4, "SHA-224", 28;
    Sha512_224 = 5, "SHA-512/224", 28;
    Sha512_256 = 6, "SHA-512/256", 32;
    Sha3_224 = 7, "SHA3-224", 28;
    Sha3_256 = 8, "SHA3-256", 32;
    Sha3_384 = 9, "SHA3-384", 48;
    Sha3_512 = 10, "SHA3-512", 64;
    Shake128 = 11, "SHAKE-128", 32;
    Shake256 = 12, "SHAKE-256", 64;
}

impl fmt::Display for PreHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
