//! The jump points that a search has found, in memory that grows with the search.

use std::ops::{Index, IndexMut};

use grid_core::internal::{Buffer, push};
use grid_core::{Cell, Error, Shape};

use crate::model::offset::Offset;

/// The side of a page, in cells.
const PAGE: usize = 4;
/// That of a block, which is about a tile of the tile search.
const BLOCK: usize = 32;

/// A jump point, and the shortest way to it so far.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub(super) length: u64,
    row: u32,
    col: u32,
    pub(super) parent: u32,
    /// The last step, as rows and columns.
    arrival: [i8; 2],
    /// Whether it has to be expanded at this length.
    pub(super) is_waiting: bool,
}

impl Node {
    #[inline(always)]
    pub(super) fn cell(&self) -> Cell {
        Cell::new(self.row as usize, self.col as usize)
    }

    #[inline(always)]
    pub(super) fn arrival(&self) -> Offset {
        Offset { rows: self.arrival[0].into(), cols: self.arrival[1].into() }
    }

    #[inline(always)]
    pub(super) fn reach(&mut self, length: u64, parent: u32, step: Offset) {
        let arrival = [step.rows as i8, step.cols as i8];
        *self = Self { length, parent, arrival, is_waiting: true, ..*self };
    }
}

/// Nodes by number and by cell. Node 0 and page 0 stand for none.
#[derive(Debug, Default)]
pub(super) struct NodePool {
    nodes: Vec<Node>,
    /// The node of each cell of a square.
    pages: Vec<[u32; PAGE * PAGE]>,
    /// The page of each square of the grid.
    directory: Buffer<u32>,
    squares_across: usize,
}

impl NodePool {
    const UNREACHED: Node =
        Node { length: u64::MAX, row: 0, col: 0, parent: 0, arrival: [0; 2], is_waiting: false };

    pub(super) fn reset(&mut self, shape: Shape) -> Result<(), Error> {
        while let Some(node) = self.nodes.pop() {
            let square = self.square_of(node.cell());
            self.directory[square] = 0;
        }
        self.squares_across = shape.cols().div_ceil(PAGE);
        let squares = shape.rows().div_ceil(PAGE) * self.squares_across;
        if self.directory.len() < squares {
            self.directory = Buffer::zeroed(squares)?;
        }
        self.pages.clear();
        push(&mut self.pages, [0; _])?;
        push(&mut self.nodes, Self::UNREACHED)
    }

    /// How many blocks of the map have a node that has been expanded.
    #[cold]
    pub(super) fn count_blocks(&self, shape: Shape) -> Result<usize, Error> {
        let across = shape.cols().div_ceil(BLOCK);
        let mut has_node = Buffer::<bool>::sparse(shape.rows().div_ceil(BLOCK) * across)?;
        let blocks = self
            .nodes
            .iter()
            .filter(|node| !node.is_waiting)
            .map(Node::cell)
            .map(|cell| cell.row / BLOCK * across + cell.col / BLOCK);
        Ok(blocks.filter(|&block| !std::mem::replace(&mut has_node[block], true)).count())
    }

    #[inline(always)]
    fn square_of(&self, cell: Cell) -> usize {
        cell.row / PAGE * self.squares_across + cell.col / PAGE
    }

    /// The number of the node at `cell`, which is added, infinitely far, if it is new.
    #[inline(always)]
    pub(super) fn at(&mut self, cell: Cell) -> Result<u32, Error> {
        let (square, place) = (self.square_of(cell), cell.row % PAGE * PAGE + cell.col % PAGE);
        let mut page = self.directory[square] as usize;
        let known = self.pages[page][place];
        if known != 0 {
            return Ok(known);
        }
        let number = self.nodes.len() as u32;
        push(
            &mut self.nodes,
            Node { row: cell.row as u32, col: cell.col as u32, ..Self::UNREACHED },
        )?;
        if page == 0 {
            page = self.pages.len();
            push(&mut self.pages, [0; _])?;
            self.directory[square] = page as u32;
        }
        self.pages[page][place] = number;
        Ok(number)
    }
}

impl Index<u32> for NodePool {
    type Output = Node;

    #[inline(always)]
    fn index(&self, number: u32) -> &Node {
        &self.nodes[number as usize]
    }
}

impl IndexMut<u32> for NodePool {
    #[inline(always)]
    fn index_mut(&mut self, number: u32) -> &mut Node {
        &mut self.nodes[number as usize]
    }
}
