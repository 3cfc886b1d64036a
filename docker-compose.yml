# See docs/operations.md. Settings go in a file named .env beside this one; POSTGRES_PASSWORD is required.
name: pincite

x-pincite: &pincite
  build: {context: ., target: cpu} # no `image`: services that build one tag at once collide, and layers are shared anyway
  init: true
  restart: unless-stopped
  stop_grace_period: 40s
  env_file:
    - {path: .env, required: false}
  environment: &addresses
    PINCITE_DATABASE_URL: postgresql+psycopg://pincite@postgres/pincite
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    PINCITE_BROKER_URL: redis://redis:6379/0
  volumes:
    - data:/data
    - models:/models
  depends_on:
    migrate: {condition: service_completed_successfully}
    redis: {condition: service_healthy}

services:
  api:
    <<: *pincite
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports:
      - ${API_ADDRESS:-127.0.0.1:8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 10s
      start_period: 20s

  worker:
    <<: *pincite
    command: [worker, --queue, questions, --queue, parse, --queue, batches]

  ocr:
    <<: *pincite
    command: [worker, --queue, ocr]

  migrate:
    <<: *pincite
    command: [migrate]
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_connections=200]
    environment:
      POSTGRES_USER: pincite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, pincite]
      interval: 3s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""] # it holds only wake-ups, so there is nothing to keep
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 3s

  gpu-worker:
    <<: *pincite
    profiles: [gpu]
    build: {context: ., target: gpu}
    command: [worker]
    environment:
      <<: *addresses
      PINCITE_LLM_URL: http://vllm:8000/v1
      PINCITE_OCR_ENGINE: paddle
      PINCITE_OCR_WORKERS: "2"
    depends_on:
      migrate: {condition: service_completed_successfully}
      redis: {condition: service_healthy}
      vllm: {condition: service_healthy}
    deploy: &gpus
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: all, capabilities: [gpu]}

  vllm:
    profiles: [gpu]
    image: vllm/vllm-openai:v0.32.0
    restart: unless-stopped
    ipc: host
    entrypoint: [vllm, serve]
    command:
      - Qwen/Qwen3.5-27B
      - --tensor-parallel-size=${VLLM_GPUS:-2}
      - --gpu-memory-utilization=0.8 # the rest is for OCR and FAISS
      - --max-model-len=131072
      - --language-model-only
      - --reasoning-parser=qwen3
      - '--default-chat-template-kwargs={"enable_thinking": false}'
      - --enable-prefix-caching
      - --enable-prompt-tokens-details
    environment:
      VLLM_NO_USAGE_STATS: "1"
      DO_NOT_TRACK: "1"
      HF_HUB_DISABLE_TELEMETRY: "1"
      VLLM_HOST_IP: 127.0.0.1
    volumes:
      - vllm:/root/.cache/huggingface
    healthcheck:
      test: [CMD, python3, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/health')"]
      interval: 15s
      start_period: 60m # the first start downloads the model
    deploy: *gpus

volumes:
  data:
  models:
  postgres:
  vllm:
