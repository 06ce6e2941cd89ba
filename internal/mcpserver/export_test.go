package mcpserver

import "github.com/modelcontextprotocol/go-sdk/mcp"

// SDK lets tests connect over a transport of their own.
func (s *Server) SDK() *mcp.Server { return s.mcp }
