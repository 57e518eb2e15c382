"""The distinct tile records of a world, each with an index that never changes."""

from typing import Any

import cython
import numpy as np

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from cython.cimports.libc.string import memcpy


@cython.final
@cython.cclass
class Palette:
    """A growing set of records in an open-addressed hash table. A record is two 64-bit words."""

    def __init__(self, words: cython.const[cython.ulonglong][:, ::1]) -> None:
        # The records given must be distinct.
        self.words = np.array(words)
        self.size = words.shape[0]
        self.reserve(1 << max(14, int(self.size).bit_length()))

    def to_words(self) -> Any:
        return np.array(self.words[: self.size])

    def indices_of(
        self, words: cython.const[cython.ulonglong][:, ::1], indices: cython.uint[::1]
    ) -> None:
        row: cython.Py_ssize_t
        for row in range(words.shape[0]):
            indices[row] = self.index_of(cython.address(words[row, 0]))

    def index_of(self, record: cython.p_const_void) -> cython.int:
        """The record's index; a new record gets the next one."""
        pair = cython.declare(cython.ulonglong[2])
        memcpy(pair, record, 16)
        slot: cython.int = self.place(pair[0], pair[1])
        if self.slots[slot] >= 0:
            return self.slots[slot]
        self.words[self.size, 0] = pair[0]
        self.words[self.size, 1] = pair[1]
        self.slots[slot] = self.size
        self.size += 1
        if self.size == self.words.shape[0]:
            with cython.gil:
                self.reserve(2 * self.size)
        return self.size - 1

    def place(self, low: cython.ulonglong, high: cython.ulonglong) -> cython.int:
        """The slot that holds this record, or the free one where it belongs."""
        golden: cython.ulonglong = 0x9E3779B97F4A7C15
        mixed: cython.ulonglong = low * golden
        mixed = (mixed ^ (mixed >> 32) ^ high) * golden
        mixed = (mixed ^ (mixed >> 32)) * golden
        last: cython.int = self.slots.shape[0] - 1
        slot: cython.int = (mixed >> 33) & last
        index: cython.int = self.slots[slot]
        while index >= 0 and (self.words[index, 0] != low or self.words[index, 1] != high):
            slot = (slot + 1) & last
            index = self.slots[slot]
        return slot

    def reserve(self, capacity: cython.int) -> cython.void:
        index: cython.int
        words = np.empty((capacity, 2), np.uint64)
        words[: self.size] = np.asarray(self.words)[: self.size]
        self.words = words
        self.slots = np.full(2 * capacity, -1, np.int32)
        for index in range(self.size):
            self.slots[self.place(self.words[index, 0], self.words[index, 1])] = index
