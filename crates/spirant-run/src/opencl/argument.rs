//! The arguments of a launch.

use super::{Buffer, Context, Image, Sampler, Svm};
use crate::{Number, Param, ValueType};

/// An argument of a launch. Rust's numbers convert into one.
#[derive(Clone, Debug)]
pub enum Arg<'a> {
    /// A scalar or vector, with its bytes.
    Number(Number, Vec<u8>),
    /// The bytes of any value of that size, such as a struct.
    Bytes(&'a [u8]),
    /// A buffer.
    Buffer(&'a Buffer<'a>),
    /// The address of an SVM allocation.
    Svm(&'a Svm<'a>),
    /// This many bytes of local memory for each work-group.
    Local(usize),
    /// An image.
    Image(&'a Image<'a>),
    /// A sampler.
    Sampler(&'a Sampler<'a>),
}

macro_rules! impl_from_numbers {
    ($float:literal: $($type:ty)+) => {$(
        impl From<$type> for Arg<'_> {
            fn from(value: $type) -> Self {
                let number = Number { float: $float, bits: 8 * size_of::<$type>() as u16, lanes: 1 };
                Self::Number(number, value.to_ne_bytes().into())
            }
        }
    )+};
}
impl_from_numbers!(false: i8 u8 i16 u16 i32 u32 i64 u64);
impl_from_numbers!(true: f32 f64);

impl Arg<'_> {
    /// The parameter type that matches this argument exactly.
    pub(super) fn to_param(&self) -> Param {
        match self {
            Self::Number(number, bytes) if number.size() == bytes.len() => Param::Value(ValueType::Number(*number)),
            Self::Number(_, bytes) => Param::Value(ValueType::Aggregate(bytes.len())),
            Self::Bytes(bytes) => Param::Value(ValueType::Aggregate(bytes.len())),
            Self::Buffer(_) | Self::Svm(_) => Param::Buffer(None),
            Self::Local(_) => Param::Local,
            Self::Image(_) => Param::Image,
            Self::Sampler(_) => Param::Sampler,
        }
    }

    pub(super) fn context(&self) -> Option<&Context> {
        match self {
            Self::Buffer(Buffer { context, .. })
            | Self::Svm(Svm { context, .. })
            | Self::Image(Image { context, .. })
            | Self::Sampler(Sampler { context, .. }) => Some(context),
            Self::Number(..) | Self::Bytes(_) | Self::Local(_) => None,
        }
    }
}
