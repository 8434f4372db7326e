//! Which members are joined: a disjoint-set forest with path halving, after Tarjan and van Leeuwen,
//! "Worst-case Analysis of Set Union Algorithms" (1984).

/// Members are numbered as they are added. The root of a set is its first member.
#[derive(Clone, Default)]
pub(crate) struct DisjointSets {
    parents: Vec<u32>,
}

impl DisjointSets {
    /// So many members, each in a set of its own.
    pub(crate) fn apart(count: u32) -> Self {
        Self { parents: (0..count).collect() }
    }

    pub(crate) fn add(&mut self) -> u32 {
        let member = self.parents.len() as u32;
        self.parents.push(member);
        member
    }

    #[inline]
    pub(crate) fn root(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let grandparent = self.parents[self.parents[member as usize] as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    #[inline]
    pub(crate) fn join(&mut self, a: u32, b: u32) {
        let (a, b) = (self.root(a), self.root(b));
        self.parents[a.max(b) as usize] = a.min(b);
    }
}
