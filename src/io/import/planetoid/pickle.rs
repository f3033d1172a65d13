//! Reads a Python pickle as data. No name in it is looked up and nothing is called.

use std::borrow::Cow;

use foldhash::HashMap;

/// An index into `Pickle::values`. Values refer to each other by index, so a shared value is never
/// copied.
pub type ValueId = usize;

#[derive(Debug)]
enum Value<'a> {
    /// `None`, or the name of a class or function.
    Opaque,
    Int(i64),
    Bytes(&'a [u8]),
    /// The items of a tuple or list, the alternating keys and values of a dictionary, or an
    /// object's state.
    Items(Vec<ValueId>),
}

#[derive(Debug, Default)]
pub struct Pickle<'a> {
    values: Vec<Value<'a>>,
    pub root: ValueId,
}

impl<'a> Pickle<'a> {
    pub fn parse(input: &'a [u8]) -> Option<Self> {
        let mut unpickler = Unpickler { input, ..Unpickler::default() };
        loop {
            match unpickler.read_bytes(1)?[0] {
                b'.' => return Some(Self { root: unpickler.stack.pop()?, ..unpickler.pickle }),
                opcode => unpickler.execute_opcode(opcode)?,
            }
        }
    }

    pub fn get_usize(&self, value_id: ValueId) -> Option<usize> {
        let Value::Int(int) = self.values[value_id] else { return None };
        int.try_into().ok()
    }

    pub fn get_bytes(&self, value_id: ValueId) -> Option<&'a [u8]> {
        let Value::Bytes(bytes) = self.values[value_id] else { return None };
        Some(bytes)
    }

    /// An array's bytes. In protocol 2, Python 3 writes them as a call that encodes Latin-1 text.
    pub fn get_array_data(&self, value_id: ValueId) -> Option<Cow<'a, [u8]>> {
        let Some(&[text, _]) = self.get_items(value_id) else {
            return self.get_bytes(value_id).map(Cow::from);
        };
        str::from_utf8(self.get_bytes(text)?).ok()?.chars().map(|c| u8::try_from(c).ok()).collect()
    }

    pub fn get_items(&self, value_id: ValueId) -> Option<&[ValueId]> {
        let Value::Items(items) = &self.values[value_id] else { return None };
        Some(items)
    }

    /// The state that the `BUILD` opcode assigned to an object.
    pub fn get_state(&self, value_id: ValueId) -> Option<&[ValueId]> {
        self.get_items(*self.get_items(value_id)?.last()?)
    }
}

#[derive(Default)]
struct Unpickler<'a> {
    input: &'a [u8],
    pickle: Pickle<'a>,
    stack: Vec<ValueId>,
    marks: Vec<usize>,
    memo: HashMap<usize, ValueId>,
}

impl<'a> Unpickler<'a> {
    /// The opcodes of protocols 2 to 5 that arrays and dictionaries need. See `pickletools`.
    fn execute_opcode(&mut self, opcode: u8) -> Option<()> {
        let value = match opcode {
            0x80 => return self.read_bytes(1).map(drop),
            0x95 => return self.read_bytes(8).map(drop),
            b'(' => {
                self.marks.push(self.stack.len());
                return Some(());
            }
            b'q' | b'r' | 0x94 => return self.memoize(opcode),
            b'h' | b'j' => {
                let key = self.read_integer(if opcode == b'h' { 1 } else { 4 })?;
                self.stack.push(*self.memo.get(&key)?);
                return Some(());
            }
            b'a' | b'b' => return self.pop(1).and_then(|items| self.extend(items)),
            b's' => return self.pop(2).and_then(|items| self.extend(items)),
            b'e' | b'u' => return self.pop_to_mark().and_then(|items| self.extend(items)),
            b'N' => Value::Opaque,
            b'c' => self.skip_line().and_then(|()| self.skip_line()).map(|()| Value::Opaque)?,
            0x88 | 0x89 => Value::Int((opcode == 0x88).into()),
            b'K' => Value::Int(self.read_integer(1)? as i64),
            b'M' => Value::Int(self.read_integer(2)? as i64),
            b'J' => Value::Int((self.read_integer(4)? as i32).into()),
            b'U' | b'C' | 0x8c => self.read_length_prefixed_bytes(1)?,
            b'T' | b'B' | b'X' => self.read_length_prefixed_bytes(4)?,
            0x96 => self.read_length_prefixed_bytes(8)?,
            b')' | b']' | b'}' => Value::Items(Vec::new()),
            0x85..=0x87 => Value::Items(self.pop(usize::from(opcode) - 0x84)?),
            b't' => Value::Items(self.pop_to_mark()?),
            // A call creates an object for later opcodes to fill. If its first argument is a string
            // or bytes, up to four arguments are kept.
            b'R' | 0x81 | 0x93 => {
                let arguments = self.pop(2)?[1];
                let is_kept = |items: &&[ValueId]| {
                    items.first().is_some_and(|&value_id| self.pickle.get_bytes(value_id).is_some())
                };
                let kept = self.pickle.get_items(arguments).filter(is_kept).unwrap_or_default();
                Value::Items(kept.iter().copied().take(4).collect())
            }
            _ => return None,
        };
        self.stack.push(self.pickle.values.len());
        self.pickle.values.push(value);
        Some(())
    }

    fn read_bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.input.split_off(..count)
    }

    fn skip_line(&mut self) -> Option<()> {
        self.read_bytes(self.input.iter().position(|&byte| byte == b'\n')? + 1).map(drop)
    }

    fn read_integer(&mut self, width: usize) -> Option<usize> {
        Some(self.read_bytes(width)?.iter().rfold(0, |high, &low| high << 8 | usize::from(low)))
    }

    fn read_length_prefixed_bytes(&mut self, width: usize) -> Option<Value<'a>> {
        let count = self.read_integer(width)?;
        self.read_bytes(count).map(Value::Bytes)
    }

    fn memoize(&mut self, opcode: u8) -> Option<()> {
        let key = match opcode {
            b'q' => self.read_integer(1)?,
            b'r' => self.read_integer(4)?,
            _ => self.memo.len(),
        };
        self.memo.insert(key, *self.stack.last()?);
        Some(())
    }

    fn pop(&mut self, count: usize) -> Option<Vec<ValueId>> {
        Some(self.stack.split_off(self.stack.len().checked_sub(count)?))
    }

    fn pop_to_mark(&mut self) -> Option<Vec<ValueId>> {
        let mark = self.marks.pop()?;
        self.pop(self.stack.len().checked_sub(mark)?)
    }

    fn extend(&mut self, new_items: Vec<ValueId>) -> Option<()> {
        let Value::Items(items) = &mut self.pickle.values[*self.stack.last()?] else { return None };
        items.extend(new_items);
        Some(())
    }
}
