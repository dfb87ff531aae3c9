package model

import (
	"metatrain/internal/checkpoint"
	"metatrain/internal/hub"
	"metatrain/internal/kernel"
	"metatrain/internal/ops"
)

// These name the types that this package, train and agent take from the packages below them.
type (
	// Contents is what a checkpoint holds: files, and tensors by file.
	Contents = checkpoint.Contents
	// Tensor is a named array in a checkpoint.
	Tensor = checkpoint.Tensor
	// Params are a model's weights with their gradients, laid end to end.
	Params = ops.Params
	// Param is one matrix of those.
	Param = ops.Param
	// Buffer is numbers on a model's device, which only Params.Device may read or write.
	Buffer = kernel.Buf
	// Files are a pretrained model's, in the hub's layout.
	Files = hub.Model
	// Export is a model on its way to transformers.
	Export = hub.Export
)
