//! Which bodies of attachments are kept. The others go as soon as their scenario is parsed.

use cukeproof_messages::Attachment;

use super::raw::{Element, Embedding, Step};
use super::values::Scalar;

#[derive(Clone, Copy, Debug)]
pub(crate) struct KeptBodies {
    pub any: bool,
    pub pictures: bool,
}

impl KeptBodies {
    /// Empties the bodies that are not kept, and returns the bytes of the others.
    pub fn filter(self, element: &mut Element) -> usize {
        let Element { embeddings, output, before, steps, after, .. } = element;
        let of_steps: usize = [before, steps, after].map(|steps| self.filter_steps(&mut steps.0)).iter().sum();
        of_steps + self.filter_own(&mut embeddings.0, &mut output.0)
    }

    fn filter_steps(self, steps: &mut [Step]) -> usize {
        let of_step = |step: &mut Step| {
            let of_hooks = self.filter_steps(&mut step.before.0) + self.filter_steps(&mut step.after.0);
            of_hooks + self.filter_own(&mut step.embeddings.0, &mut step.output.0)
        };
        steps.iter_mut().map(of_step).sum()
    }

    fn filter_own(self, embeddings: &mut [Embedding], output: &mut [Scalar]) -> usize {
        let kept_bytes = |Scalar(body): &mut Scalar| {
            if !self.any || (!self.pictures && Attachment::is_picture_body(body)) {
                *body = String::new();
            }
            body.len()
        };
        embeddings.iter_mut().map(|it| &mut it.data).chain(output).map(kept_bytes).sum()
    }
}
