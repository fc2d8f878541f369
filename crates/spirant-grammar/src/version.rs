//! SPIR-V versions. Parsing accepts only those that exist.

use std::fmt;
use std::str::FromStr;

/// A version of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The major version.
    pub major: u8,
    /// The minor version.
    pub minor: u8,
}

impl Version {
    /// SPIR-V 1.0.
    pub const V1_0: Self = Self { major: 1, minor: 0 };
    /// SPIR-V 1.1.
    pub const V1_1: Self = Self { major: 1, minor: 1 };
    /// SPIR-V 1.2.
    pub const V1_2: Self = Self { major: 1, minor: 2 };
    /// SPIR-V 1.3.
    pub const V1_3: Self = Self { major: 1, minor: 3 };
    /// SPIR-V 1.4.
    pub const V1_4: Self = Self { major: 1, minor: 4 };
    /// SPIR-V 1.5.
    pub const V1_5: Self = Self { major: 1, minor: 5 };
    /// SPIR-V 1.6.
    pub const V1_6: Self = Self { major: 1, minor: 6 };
    /// The newest version.
    pub const LATEST: Self = Self::V1_6;

    /// The version as encoded in a module's header.
    pub fn word(self) -> u32 {
        u32::from_be_bytes([0, self.major, self.minor, 0])
    }

    /// The version in the second word of a module's header.
    pub fn from_word(word: u32) -> Self {
        let [_, major, minor, _] = word.to_be_bytes();
        Self { major, minor }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.major, self.minor)
    }
}

/// The text is not a version of SPIR-V.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected a SPIR-V version from {} to {}", Version::V1_0, Version::LATEST)]
pub struct UnknownVersion;

impl FromStr for Version {
    type Err = UnknownVersion;

    fn from_str(text: &str) -> Result<Self, UnknownVersion> {
        match *text.as_bytes() {
            [b'1', b'.', digit @ b'0'..=b'9'] if digit - b'0' <= Self::LATEST.minor => {
                Ok(Self { major: 1, minor: digit - b'0' })
            }
            _ => Err(UnknownVersion),
        }
    }
}
