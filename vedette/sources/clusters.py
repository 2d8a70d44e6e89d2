"""What academic discovery looks for."""

CATEGORIES = ("cs.CR", "cs.CL", "cs.AI", "cs.LG", "cs.IR")

CLUSTERS = {
    "jailbreak": ("jailbreak", "adversarial prompt", "alignment attack", "safety bypass", "guard model"),
    "prompt_injection": (
        "prompt injection",
        "indirect prompt injection",
        "instruction injection",
        "context contamination",
    ),
    "poisoning": (
        "data poisoning",
        "model poisoning",
        "backdoor",
        "fine-tuning poisoning",
        "semantic trigger",
        "covert control",
    ),
    "privacy": (
        "training data extraction",
        "memorization",
        "membership inference",
        "model inversion",
        "model extraction",
        "model stealing",
    ),
    "retrieval": (
        "RAG poisoning",
        "retrieval poisoning",
        "retrieval attack",
        "embedding attack",
        "retriever attack",
    ),
    "agent_runtime": (
        "agent security",
        "sandbox",
        "runtime policy",
        "network egress",
        "identity",
        "computer use",
        "browser agent",
    ),
    "mcp_tool": (
        "MCP security",
        "tool poisoning",
        "tool misuse",
        "capability",
        "function calling",
        "skill security",
    ),
    "memory_multi_agent": (
        "memory poisoning",
        "persistent memory",
        "multi-agent security",
        "delegation",
        "inter-agent",
        "shared memory",
    ),
    "defense": (
        "jailbreak defense",
        "prompt injection defense",
        "guardrail",
        "LLM firewall",
        "action authorization",
        "causal attribution",
    ),
}

# Everyday words in machine learning. Alone they would fill a poll's cap with papers on other subjects.
BROAD_TERMS = frozenset(
    {
        "capability",
        "causal attribution",
        "computer use",
        "delegation",
        "function calling",
        "identity",
        "inter-agent",
        "memorization",
        "persistent memory",
        "sandbox",
        "shared memory",
    }
)


def specific_terms(cluster: str) -> list[str]:
    return [term for term in CLUSTERS[cluster] if term not in BROAD_TERMS]
