import t from 'tap'
import { covers, isAddress, isCidr, isLoopback } from '../../src/net/address.js'

t.test('covers', async (t) => {
  for (const [cidrs, inner, expected] of [
    [['0.0.0.0/0'], '172.20.0.0/16', true],
    [['172.20.0.0/17', '172.20.128.0/17'], '172.20.0.0/16', true],
    [['172.20.128.0/17', '172.20.0.0/18'], '172.20.0.0/16', false],
    [['172.20.5.9/16'], '172.20.255.255', true],
    [['::/0'], '10.0.0.1', false],
    [['2001:db8::/32'], '2001:db8:1::/48', true],
    [['pl-1234', '10.0.0.0/99'], '10.0.0.1', false],
    [['0.0.0.0/0'], 'not an address', false],
  ]) {
    t.equal(covers(cidrs, inner), expected, `${cidrs} over ${inner}`)
  }
})

t.test('only the usual spellings are addresses', async (t) => {
  t.same(['10.0.0.1', '::1', '1', '0x7f.1'].map(isAddress), [true, true, false, false])
  t.same(['10.0.0.0/8', '10.0.0.1', '10/8'].map(isCidr), [true, false, false])
  t.same(['127.1.2.3', '::1', 'localhost', '10.0.0.1'].map(isLoopback), [true, true, true, false])
})
