//! The work sizes of a launch, on either API.

use crate::error::{Result, ensure};

/// The work-items of a launch, in one to three dimensions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range {
    /// The number of work-items.
    pub global: Vec<usize>,
    /// The size of a work-group. If empty, the size that the kernel requires, or else the driver's choice.
    pub local: Vec<usize>,
}

impl Range {
    /// A range of `global` work-items, with no work-group size.
    pub fn new(global: &[usize]) -> Self {
        Self { global: global.to_vec(), local: Vec::new() }
    }

    /// Sets the work-group size.
    pub fn local(self, local: &[usize]) -> Self {
        Self { local: local.to_vec(), ..self }
    }

    /// Checks the sizes against a kernel's `limit` on work-items and its `required` size. Returns the work-group size,
    /// which is empty if any may be chosen.
    pub(crate) fn choose_local_size(&self, limit: usize, required: Option<[usize; 3]>) -> Result<Vec<usize>> {
        let Self { global, local } = self;
        ensure!((1..=3).contains(&global.len()), "global size: expected 1 to 3 dimensions, found {}", global.len());
        ensure!(
            local.is_empty() || local.len() == global.len(),
            "local size: expected {} dimensions, as in the global size, found {}",
            global.len(),
            local.len()
        );
        ensure!(
            !global.contains(&0) && !local.contains(&0),
            "expected nonzero work sizes, found global size {global:?} and local size {local:?}"
        );
        ensure!(count_work_items(global).is_some(), "global size {global:?}: the work-item count overflows size_t");
        ensure!(
            count_work_items(local).is_some_and(|size| size <= limit),
            "local size: expected at most {limit} work-items, found {local:?}"
        );
        let Some(required) = required else { return Ok(local.clone()) };
        let (used, rest) = required.split_at(global.len().min(required.len()));
        ensure!(
            count_work_items(rest) == Some(1) && (local.is_empty() || local == used),
            "local size: expected {required:?}, as the kernel requires, found {local:?} in {} dimensions",
            global.len()
        );
        Ok(used.to_vec())
    }
}

pub(crate) fn count_work_items(sizes: &[usize]) -> Option<usize> {
    sizes.iter().try_fold(1usize, |product, &size| product.checked_mul(size))
}
