//! Declares enums whose variants are keywords of textual IR.

/// Declares a field-less enum with `name`, `from_name` and `ALL`, from one list.
macro_rules! keywords {
    ($(#[$attribute:meta])* pub enum $enum:ident { $($variant:ident = $name:literal,)* }) => {
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $enum {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
        }

        impl $enum {
            /// Every variant, in order of declaration.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The spelling in textual IR.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// The variant with this spelling.
            pub fn from_name(name: impl AsRef<[u8]>) -> Option<Self> {
                match name.as_ref() {
                    $(name if name == $name.as_bytes() => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
