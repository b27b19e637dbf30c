//! Exact distance transforms.
