/* global SwaggerUIBundle */
// Without `validatorUrl: null`, Swagger UI may send the spec's address to swagger.io.
SwaggerUIBundle({ url: "/openapi.json", dom_id: "#reference", validatorUrl: null });
