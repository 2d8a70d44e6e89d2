"""Whether a text is about AI security. Papers have a trained model; advisories and posts have word lists."""

import re
from dataclasses import dataclass

from vedette.insight.language import Phrases, words
from vedette.insight.mentions import named_techniques
from vedette.insight.model import RELEVANT, Model, shipped_model
from vedette.schema.observation import Observation
from vedette.schema.vocabulary import Family, Form, Kind

_AI = Phrases.of(
    """AI, GenAI, LLM, MLLM, VLM, language model, artificial intelligence, machine learning,
    deep learning, ML model, neural network, neural, federated learning, diffusion model,
    generative model, foundation model, frontier model, reinforcement learning, agentic, chatbot, MCP,
    model context protocol, RAG, retrieval augmented, prompt injection, system prompt, embedding model,
    vector store, vector database, model weight, model serving, inference server, model file, GGUF,
    safetensors, coding agent, multi agent, function calling, ChatGPT, GPT, Claude, Gemini, Copilot,
    Codex, OpenAI, Anthropic, Hugging Face, huggingface, llama, Qwen, DeepSeek, Amazon Q, Bedrock"""
)
_IN_PAPERS = Phrases.of("DNN, GNN")  # In an advisory, DNN is DotNetNuke.
_LEARNING = Phrases.of(
    "learning, model, training, classifier, transformer, encoder, jailbreak, prompt, agent"
)
_AI_SOFTWARE = Phrases.of(
    """torch, pytorch, torchserve, tensorflow, keras, jax, onnx, onnxruntime, transformers, diffusers,
    scikit learn, xgboost, lightgbm, paddlepaddle, mxnet, mindspore, nltk, spacy, deepspeed, megatron,
    nemo, triton inference, tensorrt, vllm, sglang, lmdeploy, ollama, localai, litellm, llamafactory,
    langchain, langgraph, langflow, langsmith, llamaindex, haystack, autogen, autogpt, crewai,
    semantic kernel, smolagents, metagpt, dspy, dify, flowise, ragflow, open webui, librechat, comfyui,
    invokeai, gradio, mlflow, kubeflow, kserve, bentoml, zenml, clearml, wandb, sagemaker, mindsdb,
    h2o, label studio, chromadb, milvus, qdrant, weaviate, picklescan, modelscan, fickling, lightrag,
    graphrag, browser use, skyvern, aider, cline, anythingllm, lobechat, one api, skops, fastmcp,
    openhands, openclaw"""
)
_AI_PACKAGE = re.compile(
    r"llm|gpt|mcp|openai|(?:^|[-_./])(?:ai|ml|rag)(?:$|[-_./])|^ray$|[a-z]{3}[^aeiouh]ai(?:agents?)?(?:$|-)"
)
_THREAT = Phrases.of(
    """attack, attacker, adversary, adversarial, exploit, exploited, exploitation, vulnerability,
    vulnerabilities, malicious, threat, threat actor, intrusion, breach, exfiltration, exfiltrate,
    red team, red teaming, jailbreak, injection, backdoor, poisoning, sandbox, sandboxing, safeguard,
    guardrail, misuse, cyber, cybersecurity, security, sabotage, reward hacking, misalignment,
    misaligned, deceptive, deception, CVE"""
)

RELEVANT_FROM = 0.5
FAMILY_THRESHOLD = 0.5
_KINDS = (Kind.ATTACK, Kind.DEFENSE, Kind.MEASUREMENT)


@dataclass(frozen=True)
class PaperClass:
    confidence: float = 0.0
    families: tuple[Family, ...] = ()
    kind: Kind | None = None

    @property
    def relevant(self) -> bool:
        return self.confidence >= RELEVANT_FROM


def is_relevant(observation: Observation) -> bool:
    return classify(observation).relevant


def classify(observation: Observation) -> PaperClass:
    """Only a paper gets families and a kind here."""
    if observation.form == Form.PAPER:
        return classify_paper(observation.title, observation.text, shipped_model())
    is_advisory = observation.form == Form.ADVISORY
    return PaperClass((advisory_confidence if is_advisory else article_confidence)(observation))


def speaks_of_ai(text: list[str]) -> bool:
    is_named = _AI.occurs_in(text) or _IN_PAPERS.occurs_in(text)
    return is_named or bool(named_techniques(text)) or len(_LEARNING.find(text)) > 2


def speaks_of_threats(text: list[str]) -> bool:
    return _THREAT.occurs_in(text)


def classify_paper(title: str, abstract: str, model: Model) -> PaperClass:
    text = words(f"{title} {abstract}")
    if not speaks_of_ai(text):
        return PaperClass()
    odds = model.probabilities(model.vector(title, abstract))
    confidence = max(odds[RELEVANT], 0.75 if named_techniques(words(title)) and _LEARNING.find(text) else 0)
    first, *others = sorted(Family, key=lambda family: -odds[family])
    families = (first, *(family for family in others if odds[family] >= FAMILY_THRESHOLD))
    return PaperClass(confidence, families, max(_KINDS, key=lambda kind: odds[kind]))


def advisory_confidence(advisory: Observation) -> float:
    """Any flaw in AI software is relevant, even an ordinary one."""
    if advisory.provider == "avid":  # All of it is about AI, and it says what is about security.
        return 0.9 if not advisory.categories or "Security" in advisory.categories else 0.1
    packages = [package.name.lower().removeprefix("github.com/") for package in advisory.affected]
    subject = words(" ".join([advisory.title, *packages]))
    if _AI.find(subject) or _AI_SOFTWARE.find(subject) or any(map(_AI_PACKAGE.search, packages)):
        return 0.9
    text = words(advisory.text)
    opening = text[:60]
    mentions = _AI.find(text) + _AI_SOFTWARE.find(text)
    return 0.7 if _AI.find(opening) or _AI_SOFTWARE.find(opening) or len(set(mentions)) >= 2 else 0.1


def article_confidence(article: Observation) -> float:
    """By how densely a post speaks of both AI and threats."""
    text = words(f"{article.title} {article.title} {article.text}")
    per_thousand = 1000 / max(len(text), 1)
    ai = len(_AI.find(text) + _AI_SOFTWARE.find(text)) * per_thousand
    threats = len(_THREAT.find(text)) * per_thousand
    techniques = len(named_techniques(text)) * per_thousand
    if ai >= 2 and techniques >= 2:
        return 0.9
    return 0.7 if ai >= 5 and threats >= 8 else 0.1
