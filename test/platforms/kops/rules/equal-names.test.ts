import { equalNames } from '../../../../src/platforms/kops/rules/equal-names.js'
import { testRule } from '../../test-rule.js'
import { MANAGED, prod, v1alpha3 } from '../specs.js'

testRule(equalNames, {
  'names differ by default': prod(`cloudProvider: aws`),
  'letter case and the final dot do not count': {
    files: prod(`masterPublicName: API.internal.prod.example.com. # <- error`),
    message:
      'The public and internal API names are both api.internal.prod.example.com. dns-controller will publish master addresses over the public record.',
  },
  'the internal name is set to the default public one': prod(`
    masterInternalName: api.prod.example.com # <- error`),
  'from 1.26 the default internal name is in effect, whatever is written': prod(`
    kubernetesVersion: 1.26.0
    masterInternalName: other.example.com
    masterPublicName: api.internal.prod.example.com # <- error`),
  'before 1.26 a custom internal name frees the default one': prod(`
    kubernetesVersion: 1.25.9
    masterInternalName: other.example.com
    masterPublicName: api.internal.prod.example.com`),
  'v1alpha3 keeps the name under api': v1alpha3(`
    api:
      publicName: api.internal.prod.example.com # <- error`),
  'v1alpha1 is read too': prod(`masterPublicName: api.internal.prod.example.com # <- error`, {
    version: 'kops/v1alpha1',
  }),
  'a managed name is held': {
    settings: MANAGED,
    files: prod(`masterPublicName: api.internal.prod.example.com # <- warning`),
  },
  'kOps supports it together with the flag': prod(`
    masterPublicName: api.internal.prod.example.com # <- note
    api: { loadBalancer: { type: Public, useForInternalApi: true } }`),
  'a flag that is a placeholder may be on': prod(`
    masterPublicName: api.internal.prod.example.com
    api: { loadBalancer: { useForInternalApi: $FLAG } }`),
  'two placeholders are unknown, not equal': prod(`
    masterPublicName: $API_NAME
    masterInternalName: $API_NAME`),
  'DNS None publishes nothing': prod(`
    masterPublicName: api.internal.prod.example.com
    topology: { dns: { type: None } }`),
  'the remedy never offers the name that collides': {
    files: prod(`masterInternalName: api.prod.example.com # <- error`),
    remedy: /^Set spec\.masterPublicName: api\.public\.prod\.example\.com,/,
  },
  "the remedy names the apiVersion's own field": {
    files: v1alpha3(`api: { publicName: api.internal.prod.example.com } # <- error`),
    remedy: /^Set spec\.api\.publicName: api\.prod\.example\.com,/,
  },
  'from 1.26 the written name only has to go': {
    files: prod(`kubernetesVersion: 1.28.2\nmasterInternalName: api.prod.example.com # <- error`),
    remedy: /remove spec\.masterInternalName/,
  },
})
