# OpenApi adds the version, the limits, the model's columns and any need for a token.
openapi: 3.1.0
info:
  title: neboa
  description: >-
    One fitted model's answers. Any option of a body may be given in the address's query in its place,
    and a body that has rows may be just their list. An infinite number is the string "inf" or "-inf".
paths:
  /health:
    get:
      operationId: health
      summary: Whether the service is up. It needs no token, and does not queue.
      security: []
      responses:
        "200":
          description: The service takes requests.
          content: {application/json: {schema: {type: object, properties: {status: {const: ok}}}}}
        default: &refusal {$ref: "#/components/responses/Refusal"}
  /openapi.json:
    get:
      operationId: describe
      summary: This description.
      responses:
        "200": {description: OpenAPI 3.1., content: {application/json: {schema: {type: object}}}}
        default: *refusal
  /score:
    post:
      operationId: score
      summary: Each row's log-density, in nats. Blank cells are summed out.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rows]
              properties:
                rows: &rows {$ref: "#/components/schemas/Rows"}
      responses:
        "200":
          description: An answer for each row, in order. Only an estimate has low and high.
          content:
            application/json:
              schema:
                type: object
                properties:
                  notes: &notes {$ref: "#/components/schemas/Notes"}
                  rows:
                    type: array
                    items:
                      type: object
                      properties:
                        log_density: &figure {type: [number, string]}
                        kind: &kind {$ref: "#/components/schemas/Kind"}
                        low: *figure
                        high: *figure
        default: *refusal
  /anomaly:
    post:
      operationId: anomaly
      summary: How strange each row is, and for a flagged row the column to blame.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rows]
              properties:
                rows: *rows
                rate: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, default: 0.01, description: The share of ordinary rows that are flagged.}
      responses:
        "200":
          description: An answer for each row, in order.
          content:
            application/json:
              schema:
                type: object
                properties:
                  notes: *notes
                  rows:
                    type: array
                    items:
                      type: object
                      properties:
                        anomaly_score: *figure
                        p_value: {type: number}
                        flagged: {type: boolean}
                        column: {type: [string, "null"]}
                        expected: {type: [string, "null"]}
        default: *refusal
  /predict:
    post:
      operationId: predict
      summary: One column, predicted from each row's other cells.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rows, target]
              properties:
                rows: *rows
                target: {type: string, description: The column to predict.}
                interval: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, default: 0.9, description: The probability between low and high.}
      responses:
        "200":
          description: An answer for each row, with low and high for a number or a time, and p_LABEL for each label.
          content:
            application/json:
              schema:
                type: object
                properties:
                  notes: *notes
                  rows:
                    type: array
                    items:
                      type: object
                      properties:
                        prediction: &cell {type: [number, string, boolean, "null"]}
                        low: *figure
                        high: *figure
                        kind: *kind
                      patternProperties: {^p_: {type: number}}
        default: *refusal
  /impute:
    post:
      operationId: impute
      summary: The rows with their blanks filled.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rows]
              properties:
                rows: *rows
                method: {enum: [draw, best], default: draw}
                column: {type: [array, string], items: {type: string}, description: The columns to fill. The default is all.}
                seed: &seed {type: integer, format: int64, description: The same seed gives the same draws. The default is the service's own.}
                skip: &skip {type: integer, format: int64, minimum: 0, default: 0, description: How many rows of the same table came before these.}
      responses:
        "200": &table
          description: Rows under the model's columns.
          content:
            application/json:
              schema:
                type: object
                properties:
                  notes: *notes
                  rows: {type: array, items: {$ref: "#/components/schemas/Row"}}
        default: *refusal
  /sample:
    post:
      operationId: sample
      summary: New rows, which meet any conditions.
      requestBody:
        content:
          application/json:
            schema:
              type: object
              properties:
                "n": {type: integer, minimum: 1, default: 1}
                given: &conditions {$ref: "#/components/schemas/Conditions"}
                seed: *seed
                skip: *skip
      responses:
        "200": *table
        default: *refusal
  /query:
    post:
      operationId: query
      summary: An event's probability or a column's distribution, under any conditions.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                event: *conditions
                column: {type: string, description: Give this in place of an event.}
                given: *conditions
      responses:
        "200":
          description: For an event, probability, low and high. For a column, probabilities, or else mean and quantiles.
          content:
            application/json:
              schema:
                type: object
                properties:
                  notes: *notes
                  kind: *kind
                  probability: {type: number}
                  low: {type: number}
                  high: {type: number}
                  column: {type: string}
                  probabilities: {type: object, additionalProperties: {type: number}}
                  mean: *figure
                  quantiles: {type: object, additionalProperties: *figure}
        default: *refusal
  /drift:
    post:
      operationId: drift
      summary: Whether a batch of rows is like the training rows, and what moved. An absent key counts as a blank.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [rows]
              properties:
                rows: *rows
                level: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 1, default: 0.05, description: A p-value under this counts as drift.}
      responses:
        "200":
          description: One answer for the whole batch.
          content:
            application/json:
              schema:
                type: object
                properties:
                  notes: *notes
                  p_value: {type: number}
                  kind: *kind
                  rows: {type: integer, description: How many rows were compared.}
                  drifted: {type: boolean}
                  columns: {type: array, items: {type: string}, description: The columns that moved.}
                  moved:
                    type: array
                    items:
                      type: object
                      properties:
                        column: {type: string, description: Empty for whole rows.}
                        aspect: {enum: [values, relations, rows, count, duplicates, schema]}
                        p_value: {type: number}
                        size: {type: number, minimum: 0, maximum: 1, description: How large the change is.}
                        change: {type: string}
        default: *refusal
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  responses:
    Refusal:
      description: >-
        400 bad input; 401 no token, or a wrong one; 403 a web page's request; 404 and 405 no such route;
        408 a slow body; 413 too many bytes or rows; 415 a compressed body; 503 busy or stopping, so try again;
        504 an answer that took too long.
      content:
        application/json:
          schema: {type: object, required: [error], properties: {error: {type: string}}}
  schemas:
    Row:
      type: object
      description: A null is a blank, which may be evidence. An absent key is unknown.
    Rows:
      type: array
      items:
        oneOf:
          - $ref: "#/components/schemas/Row"
          - {type: array, items: *cell, description: A cell for each of Row's properties in their order.}
    Conditions:
      description: Each is COLUMN=VALUE, the same with !=, <, <=, > or >=, or COLUMN in A,B or COLUMN not in A,B.
      type: [array, string]
      items: {type: string}
    Kind:
      enum: [exact, estimate, approximate, lower-bound, upper-bound]
    Notes:
      description: Present if there is something to know, such as a label that the fit never saw.
      type: array
      items: {type: string}
