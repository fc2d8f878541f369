//! What a kernel requires of its work-groups and subgroups, on either API.

use spirant_emit::signature::{LINEAR_SUB_GROUPS_ATTRIBUTE, MAX_WORK_GROUP_SIZE_ATTRIBUTE, SUB_GROUP_SIZE_ATTRIBUTE};

use crate::error::{Result, ensure};

/// The largest work-group that is chosen when neither the kernel nor the launch gives a size.
const MAX_DEFAULT_GROUP_SIZE: usize = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Attributes {
    pub sub_group_size: Option<u32>,
    has_linear_sub_groups: bool,
    max_group_size: Option<u32>,
}

impl Attributes {
    /// Parses space-separated attributes, and ignores unknown ones.
    pub fn parse(text: &str) -> Self {
        let find_argument = |name| {
            let parse_argument =
                |word: &str| word.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')?.parse().ok();
            text.split(' ').find_map(parse_argument)
        };
        Self {
            sub_group_size: find_argument(SUB_GROUP_SIZE_ATTRIBUTE),
            has_linear_sub_groups: text.split(' ').any(|word| word == LINEAR_SUB_GROUPS_ATTRIBUTE),
            max_group_size: find_argument(MAX_WORK_GROUP_SIZE_ATTRIBUTE),
        }
    }

    /// Returns the kernel's limit on the work-items of a group, on a device that has `device_limit`.
    pub fn limit_group_size(self, device_limit: usize) -> usize {
        self.max_group_size.map_or(device_limit, |size| device_limit.min(size as usize))
    }

    /// Returns a work-group of one row that divides `global`. It has whole subgroups if any such does.
    pub fn choose_group_size(self, global: &[usize], limit: usize) -> Vec<usize> {
        let widths = (1..=limit.min(MAX_DEFAULT_GROUP_SIZE)).filter(|&width| global[0].is_multiple_of(width));
        let sub_group_size = self.sub_group_size.unwrap_or(1) as usize;
        let mut size = vec![1; global.len()];
        size[0] = widths.max_by_key(|&width| (width.is_multiple_of(sub_group_size), width)).unwrap_or(1);
        size
    }

    /// Fails if the kernel would see the wrong neighbors on a device that starts a subgroup in each row of `local`.
    pub fn check_rows(self, local: &[usize]) -> Result<()> {
        let (Some(size), true, [width, others @ ..]) = (self.sub_group_size, self.has_linear_sub_groups, local) else {
            return Ok(());
        };
        ensure!(
            width.is_multiple_of(size as usize) || others.iter().all(|&side| side == 1),
            "local size: expected one row, or a width that is a multiple of the warp size {size}, found {local:?}"
        );
        Ok(())
    }
}
