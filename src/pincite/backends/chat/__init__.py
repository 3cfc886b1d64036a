"""A client for the chat API that vLLM, Ollama, llama.cpp and the hosted services have in common."""
