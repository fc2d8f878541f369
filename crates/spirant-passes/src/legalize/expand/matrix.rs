//! The `matrix.*` intrinsics, on column-major vectors.

use super::{Call, Expander};
use spirant_ir::{Align, BinOp, Flags, Intrinsic, Op, Result, Ty, Value};

impl Expander<'_, '_, '_, '_> {
    /// The rows and columns of a matrix of type `ty`, from the two arguments that start at `index`.
    fn get_shape(&self, call: &Call, ty: Ty, index: usize) -> Result<(u32, u32)> {
        let (rows, columns) = (self.get_immediate(call, index)?, self.get_immediate(call, index + 1)?);
        self.check_types(
            call,
            ty.is_vector() && rows.checked_mul(columns) == Some(ty.lanes().into()),
            &format!("a vector of {rows} x {columns} elements"),
        )?;
        Ok((rows as u32, columns as u32))
    }

    pub(super) fn expand_matrix(&mut self, call: &Call) -> Result<Value> {
        let mut elements = self.new_value_list();
        match call.id {
            Intrinsic::MatrixMultiply => return self.multiply_matrices(call),
            Intrinsic::MatrixTranspose => {
                let (rows, columns) = self.get_shape(call, call.ty, 1)?;
                let lanes = (0..rows).flat_map(|row| (0..columns).map(move |column| column * rows + row));
                return Ok(self.shuffle(call.args[0], call.args[0], lanes));
            }
            _ => self.for_each_element(call, call.ty, 0, |x, _, address, align, flags| {
                elements.push(x.load(call.ty.scalar(), address, align, flags));
            })?,
        }
        Ok(self.compose(call.ty, &elements))
    }

    pub(super) fn expand_matrix_store(&mut self, call: &Call) -> Result<()> {
        self.for_each_element(call, self.b.type_of(call.args[0]), 1, |x, lane, address, align, flags| {
            let element = x.extract(call.args[0], lane);
            x.store(element, address, align, flags);
        })
    }

    /// Visits each lane with its address. The arguments from `index` are the base address, the column stride, the
    /// volatile flag and the shape.
    fn for_each_element(
        &mut self,
        call: &Call,
        ty: Ty,
        index: usize,
        mut access: impl FnMut(&mut Self, u32, Value, Align, Flags),
    ) -> Result<()> {
        let (rows, columns) = self.get_shape(call, ty, index + 3)?;
        let flags = if self.get_immediate(call, index + 2)? == 0 { Flags::empty() } else { Flags::VOLATILE };
        let size = self.pool.alloc_size(ty.scalar());
        let (mut top, stride) = (call.args[index], self.resize_folding(call.args[index + 1], self.b.address_type()));
        for column in 0..columns {
            for row in 0..rows {
                let address = self.offset(top, size * u64::from(row));
                access(self, column * rows + row, address, call.aligns[0].at_offset(size), flags);
            }
            top = self.gep(ty.scalar(), top, stride);
        }
        Ok(())
    }

    fn multiply_matrices(&mut self, call: &Call) -> Result<Value> {
        let (ty, [left, right]) = (call.ty.scalar(), [call.args[0], call.args[1]].map(|matrix| self.type_of(matrix)));
        let ((rows, inner), (_, columns)) = (self.get_shape(call, left, 2)?, self.get_shape(call, right, 3)?);
        let agree = !ty.is_ptr() && [left.scalar(), right.scalar()] == [ty; 2] && call.ty.lanes() == rows * columns;
        self.check_types(call, agree, "matrices of the same element type with compatible shapes")?;
        self.check_expansion(2 * u64::from(rows * columns * inner))?;
        let (multiply, add) = if ty.is_float() { (BinOp::FMul, BinOp::FAdd) } else { (BinOp::Mul, BinOp::Add) };
        let (left, right, mut elements) =
            (self.extract_lanes(call.args[0]), self.extract_lanes(call.args[1]), self.new_value_list());
        for column in right.chunks_exact(inner as usize) {
            for row in 0..rows as usize {
                let mut sum = None;
                for (&a, &b) in left[row..].iter().step_by(rows as usize).zip(column) {
                    let product = self.inst_with_flags(Op::Binary(multiply), ty, call.flags, &[a, b]);
                    sum =
                        Some(sum.map_or(product, |sum| {
                            self.inst_with_flags(Op::Binary(add), ty, call.flags, &[sum, product])
                        }));
                }
                elements.extend(sum);
            }
        }
        Ok(self.compose(call.ty, &elements))
    }
}
